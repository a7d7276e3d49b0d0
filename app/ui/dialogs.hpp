#pragma once

#include <QString>

#include <functional>

class QFileDialog;
class QWidget;

namespace residua {

/// A file dialog that starts in the folder used last, and deletes itself.
QFileDialog* makeFileDialog(QWidget* window, const QString& title, const QStringList& filters);

/// A button of a question, and what it does.
struct Answer {
    QString label;
    std::function<void()> act = [] {};
};

/// Opens a plain-text question without blocking. Esc gives the last answer. The default button is the first, or the
/// last unless `isFirstSafe`.
void askQuestion(QWidget* window, const QString& question, const QString& detail, const std::vector<Answer>& answers,
                 bool isFirstSafe = true);

struct SaveDialog {
    QString title, filter;
    QString name;   ///< the suggested file name
    QString ending; ///< added to a name that has no known one, even if it has a dot
    std::function<bool(const QString& path)> hasKnownEnding;
};

/// Opens a save dialog without blocking. `save` gets the full path, after the user has agreed to replace any existing
/// file.
void chooseFileToSave(QWidget* window, const SaveDialog& wanted, const std::function<void(const QString& path)>& save);

} // namespace residua
