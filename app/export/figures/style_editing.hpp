#pragma once

// What the parts of the export dialog that edit the study's style have in common.

#include "app/session/workspace.hpp"
#include "engine/report/figure_style.hpp"

#include <QKeyEvent>
#include <QLineEdit>

namespace residua {

/// Changes the open study's style. If `edit` throws InputError, the style stays, and the message is shown.
using StyleEditor = std::function<void(const std::function<void(FigureStyle&)>& edit)>;

/// A field in which Enter ends the editing, and does not press the dialog's default button.
class SettingField final : public QLineEdit {
public:
    /// Unless the user is typing in it.
    void follow(const QString& saved) {
        if (!(hasFocus() && isModified()) && text().trimmed() != saved.trimmed()) {
            setText(saved);
            setCursorPosition(0);
        }
    }

private:
    void keyPressEvent(QKeyEvent* event) override {
        QLineEdit::keyPressEvent(event);
        if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
            event->accept();
    }
};

} // namespace residua
