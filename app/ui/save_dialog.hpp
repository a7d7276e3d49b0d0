#pragma once

#include <QString>

#include <functional>

class QWidget;

namespace residua {

struct SaveDialog {
    QString title, filter;
    QString name;   ///< that is suggested
    QString ending; ///< is added to a name that has no known one, even if it has a dot
    std::function<bool(const QString& path)> hasKnownEnding;
};

/// Returns at once. `save` gets the whole name, once the user has agreed to replace a file that has it.
void chooseFileToSave(QWidget* window, const SaveDialog& wanted, const std::function<void(const QString& path)>& save);

} // namespace residua
