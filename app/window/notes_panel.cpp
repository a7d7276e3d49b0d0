#include "app/window/window_parts.hpp"

#include "app/session/workspace.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QPlainTextEdit>
#include <QToolButton>

namespace residua {

QWidget* makeNotesPanel(Workspace& workspace, QAction* toggle) {
    auto* text = new QPlainTextEdit;
    describe(text, "Notes text", "Your notes on this study");
    text->setPlaceholderText("What you tried and what you found. It is saved with the study, and opens its report.");
    text->setTabChangesFocus(true);
    text->setFixedHeight(3 * text->fontMetrics().lineSpacing() + 20);
    QLabel* heading = makeLabel("Notes", "heading");
    heading->setContentsMargins(0, 6, 4, 0);
    QToolButton* close = makeIconButton("close", "Hide the notes", "Hide the notes; they are kept");

    QFrame* panel = makeFrame("footer");
    auto* row = new QHBoxLayout(panel);
    row->setContentsMargins(14, 8, 10, 8);
    row->addWidget(heading, 0, Qt::AlignTop);
    row->addWidget(text, 1);
    row->addWidget(close, 0, Qt::AlignTop);
    panel->hide();

    QObject::connect(toggle, &QAction::toggled, panel, &QWidget::setVisible);
    QObject::connect(toggle, &QAction::triggered, text, [text] { text->setFocus(); });
    QObject::connect(close, &QToolButton::clicked, toggle, &QAction::toggle);
    QObject::connect(text, &QPlainTextEdit::textChanged, panel,
                     [text, &workspace] { workspace.setNotes(text->toPlainText().toStdString()); });
    QObject::connect(&workspace, &Workspace::notesChanged, panel, [=, &workspace] {
        const QString notes = toQt(workspace.study().notes);
        if (notes == text->toPlainText())
            return;
        const QSignalBlocker quiet(text);
        text->setPlainText(notes);
        if (!notes.isEmpty())
            toggle->setChecked(true);
    });
    return panel;
}

} // namespace residua
