#include "app/lessons/lesson_editor.hpp"

#include "app/lessons/central_stack.hpp"
#include "app/render/typeset/prose.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "engine/lessons/question.hpp"

#include <QFormLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPainter>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QToolButton>

namespace residua {
namespace {

auto partOf(std::string Lesson::* member) {
    return [member](Lesson& lesson, std::size_t) -> std::string& { return lesson.*member; };
}

auto partOf(std::string LessonStep::* member) {
    return [member](Lesson& lesson, std::size_t step) -> std::string& { return lesson.steps[step].*member; };
}

auto partOf(std::string Question::* member) {
    return [member](Lesson& lesson, std::size_t step) -> std::string& { return lesson.steps[step].question.*member; };
}

/// Whether the key would undo or redo in a field that has no such step of its own.
bool isSpentOn(const QObject* field, const QKeyEvent& key) {
    const bool undoes = key.matches(QKeySequence::Undo);
    if (!undoes && !key.matches(QKeySequence::Redo))
        return false;
    if (const auto* line = qobject_cast<const QLineEdit*>(field))
        return !(undoes ? line->isUndoAvailable() : line->isRedoAvailable());
    const auto* text = qobject_cast<const QPlainTextEdit*>(field);
    return text != nullptr && !(undoes ? text->document()->isUndoAvailable() : text->document()->isRedoAvailable());
}

/// It asks only for its least height, so that a form of several fits where it can, and scrolls where it cannot.
struct TextField final : QPlainTextEdit {
    QSize sizeHint() const override { return minimumSize(); }
    QSize minimumSizeHint() const override { return minimumSize(); }
};

} // namespace

LessonEditor::LessonEditor(CentralStack& centralStack)
    : centralStack_(centralStack), previewed_(partOf(&LessonStep::text)), preview_(makeLabel()),
      faults_(makeLabel({}, "error")) {
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    QFrame* sheet = makeFrame("aside");
    sheet->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QFormLayout* form = makeForm(sheet);
    form->setContentsMargins(14, 2, 14, 8);
    const auto add = [form](const char* caption, QWidget* field, const char* tip) {
        const QString name = field->accessibleName();
        addRow(form, caption, field, tip);
        field->setAccessibleName(name);
    };
    add("Lesson", makeLine("Lesson's title", partOf(&Lesson::title)), "The title of the whole lesson");
    add("About", makeLine("Lesson's summary", partOf(&Lesson::summary)), "A sentence below the handout's title");
    QWidget* list = makeStepList();
    add("Steps", list, "The steps, in order");
    form->addRow("", makeStepButtons(list));
    QLineEdit* title = makeLine("Step's title", partOf(&LessonStep::title));
    add("Title", title, "The title of this step, as plain text with no formulas");
    connect(&centralStack, &CentralStack::stepAdded, title, [title] {
        title->setFocus();
        title->selectAll();
    });
    constexpr const char* syntax =
        R"(Plain text, with $x_i^2$ for a formula and $$\frac{a}{b}$$ for one on its own line)";
    add("Text", makeText("Text", "A few sentences, with formulas such as $x_i^2$", 4, partOf(&LessonStep::text)),
        syntax);
    add("Try", makeText("Try", "Something to do", 2, partOf(&LessonStep::tryThis)), syntax);
    add("Notice", makeText("Notice", "What that shows", 2, partOf(&LessonStep::notice)), syntax);
    add("Ask", makeText("Question", "What to predict before the picture shows", 1, partOf(&Question::text)), syntax);
    QWidget* choices =
        makeText("Choices", "One on each line, or none to ask for a number", 2, partOf(&Question::choices));
    add("Choices", choices, "They get the letters A, B, and so on");
    QLineEdit* answer = makeLine("Answer", partOf(&Question::answer));
    answer->setPlaceholderText("A choice's letter, or the number");
    add("Answer", answer, "The letter of the right choice; or else a number, or a placeholder such as {iterations}");
    connect(&centralStack, &CentralStack::changed, this, [=, this] {
        const bool hasQuestion = centralStack_.isEditing() &&
                                 centralStack_.lesson()->steps[centralStack_.stepIndex()].question != Question();
        for (QWidget* field : {choices, static_cast<QWidget*>(answer)})
            form->setRowVisible(field, hasQuestion);
    });
    form->addRow(faults_);
    form->addRow(preview_);
    preview_->setAlignment(Qt::AlignTop);
    preview_->setAccessibleName("Preview");
    setWidget(sheet);
    // A field that was hidden while the window was not active keeps the focus, and would edit a step that has gone.
    connect(&centralStack, &CentralStack::changed, this, [this] { setEnabled(centralStack_.isEditing()); });
    connect(&centralStack, &CentralStack::changed, this, &LessonEditor::showPreview);
    connect(&centralStack, &CentralStack::measured, this, &LessonEditor::showPreview);
}

void LessonEditor::write(const QString& name, const Part& part, const QString& text) {
    centralStack_.edit("Change the lesson's text", name,
                       [&](Lesson& lesson, std::size_t& step) { part(lesson, step) = text.toStdString(); });
}

void LessonEditor::follow(const Part& part, const std::function<void(const QString&)>& show) {
    connect(&centralStack_, &CentralStack::changed, this, [=, this] {
        if (centralStack_.isEditing()) {
            Lesson lesson = *centralStack_.lesson();
            show(toQt(part(lesson, centralStack_.stepIndex())));
        }
    });
}

QLineEdit* LessonEditor::makeLine(const QString& name, const Part& part) {
    auto* line = new QLineEdit;
    line->setAccessibleName(name);
    line->installEventFilter(this);
    connect(line, &QLineEdit::textEdited, this, [=, this](const QString& text) { write(name, part, text); });
    follow(part, [line](const QString& text) {
        if (text != line->text()) {
            line->setText(text);
            line->setCursorPosition(0);
        }
    });
    return line;
}

QWidget* LessonEditor::makeText(const QString& name, const QString& hint, int lines, const Part& part) {
    auto* field = new TextField;
    field->setAccessibleName(name);
    field->installEventFilter(this);
    field->setPlaceholderText(hint);
    field->setTabChangesFocus(true);
    field->setMinimumHeight(lines * field->fontMetrics().lineSpacing() + 20);
    QSizePolicy policy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    policy.setVerticalStretch(lines);
    field->setSizePolicy(policy);
    connect(field, &QPlainTextEdit::textChanged, this, [=, this] {
        previewed_ = part;
        write(name, part, field->toPlainText());
    });
    follow(part, [field](const QString& text) {
        const QSignalBlocker quiet(field);
        if (text != field->toPlainText())
            field->setPlainText(text);
    });
    return field;
}

QWidget* LessonEditor::makeStepList() {
    auto* list = new QListWidget;
    list->setAccessibleName("Steps");
    list->setFixedHeight(4 * (list->fontMetrics().height() + 6));
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(list, &QListWidget::currentRowChanged, this, [this](int row) { centralStack_.goTo(row); });
    connect(&centralStack_, &CentralStack::changed, this, [this, list] {
        if (!centralStack_.isEditing())
            return;
        const QSignalBlocker quiet(list);
        const std::vector<LessonStep>& steps = centralStack_.lesson()->steps;
        while (list->count() != std::ssize(steps))
            list->count() < std::ssize(steps) ? list->addItem(QString()) : delete list->takeItem(0);
        for (int row = 0; row < list->count(); ++row)
            list->item(row)->setText(QString::number(row + 1) + "  " + toQt(steps[row].title));
        list->setCurrentRow(static_cast<int>(centralStack_.stepIndex()));
    });
    return list;
}

QLayout* LessonEditor::makeStepButtons(QWidget* list) {
    auto* row = new QHBoxLayout;
    row->setSpacing(4);
    const auto onClick = [this, list](QAbstractButton* button, const auto& act) {
        connect(button, &QAbstractButton::clicked, this, [=] {
            if (!button->hasFocus()) // a text field would take Ctrl+Z for its typing
                list->setFocus();
            act();
        });
    };
    const auto add = [&](const char* icon, const char* name, const char* tip, const auto& act) {
        QToolButton* button = makeIconButton(icon, name, tip);
        onClick(button, act);
        row->addWidget(button);
        return button;
    };
    const auto moveBy = [this](int places) {
        return [this, places] {
            centralStack_.edit("Move the step", {}, [&](Lesson& lesson, std::size_t& step) {
                std::swap(lesson.steps[step], lesson.steps[step + places]);
                step += places;
            });
        };
    };
    add("add", "Add a step", "Add a step after this one, showing what shows now (Ctrl+L)",
        [this] { centralStack_.addStep(); });
    QToolButton* up = add("up", "Move the step up", "Move this step up", moveBy(-1));
    QToolButton* down = add("down", "Move the step down", "Move this step down", moveBy(1));
    add("close", "Delete the step", "Delete this step (Ctrl+Z brings it back)", [this] {
        centralStack_.edit("Delete the step", {}, [](Lesson& lesson, std::size_t& step) {
            lesson.steps.erase(lesson.steps.begin() + static_cast<std::ptrdiff_t>(step));
        });
    });
    auto* keep = new QPushButton("Use this view");
    describe(keep, "Use this view", "Let this step open as the picture is now");
    onClick(keep, [this] { centralStack_.keepView(); });
    row->addStretch();
    row->addWidget(keep);
    connect(&centralStack_, &CentralStack::changed, this, [=, this] {
        up->setEnabled(centralStack_.stepIndex() > 0);
        down->setEnabled(centralStack_.isEditing() &&
                         centralStack_.stepIndex() + 1 < centralStack_.lesson()->steps.size());
    });
    return row;
}

bool LessonEditor::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && isSpentOn(watched, *static_cast<QKeyEvent*>(event))) {
        event->ignore(); // so that the window's Undo gets it
        return true;
    }
    return QScrollArea::eventFilter(watched, event);
}

void LessonEditor::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange && widget() != nullptr)
        showPreview();
    QScrollArea::changeEvent(event);
}

/// The text that was last typed in, as it will read, and what is wrong in any of the step's.
void LessonEditor::showPreview() {
    if (!centralStack_.isEditing())
        return;
    Lesson lesson = *centralStack_.lesson();
    const double width = std::max(parentWidget()->width() - 40, 1);
    const auto proseOf = [&](const std::string& text) { return Prose(centralStack_.filled(text), 14, width); };
    const LessonStep& step = lesson.steps[centralStack_.stepIndex()];
    QStringList faults;
    for (const std::string& text : {step.text, step.tryThis, step.notice, step.question.text, step.question.choices})
        faults << proseOf(text).faults();
    if (const std::string fault = faultOf(step.question); !fault.empty())
        faults << toQt(fault);
    faults.removeDuplicates();
    faults_->setText(faults.join('\n'));
    faults_->setVisible(!faults.isEmpty());

    const std::string& text = previewed_(lesson, centralStack_.stepIndex());
    preview_->setVisible(text.find_first_of("${") != std::string::npos);
    const Prose prose = proseOf(text);
    QPixmap picture((QSizeF(width, std::min(prose.height(), 600.0) + 1) * devicePixelRatio()).toSize());
    picture.setDevicePixelRatio(devicePixelRatio());
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    painter.setPen(theme().muted);
    prose.paint(painter, {});
    painter.end();
    preview_->setPixmap(picture);
}

} // namespace residua
