#include "app/lessons/panels.hpp"

#include "app/lessons/central_stack.hpp"
#include "app/lessons/lesson_editor.hpp"
#include "app/lessons/step_text.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "engine/lessons/question.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QMouseEvent>
#include <QPainter>
#include <QPushButton>
#include <QTimer>
#include <QToolButton>

namespace residua {
namespace {

/// A dash for each step, to click on.
class StepMarks final : public QWidget {
public:
    explicit StepMarks(CentralStack& centralStack) : centralStack_(centralStack) {
        describe(this, "Place in the lesson", "Click to go to a step");
        setMinimumHeight(20);
        setCursor(Qt::PointingHandCursor);
        connect(&centralStack, &CentralStack::changed, this, [this] { update(); });
    }

private:
    double pitch() const { return 1.0 * width() / centralStack_.lesson()->steps.size(); }

    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        const double gap = std::min(4.0, pitch() / 4);
        for (std::size_t step = 0; step < centralStack_.lesson()->steps.size(); ++step) {
            const std::size_t present = centralStack_.stepIndex();
            painter.setBrush(step == present ? theme().accent : step < present ? theme().faint : theme().border);
            painter.drawRoundedRect(QRectF(step * pitch() + gap / 2, height() / 2.0 - 2, pitch() - gap, 4), 2, 2);
        }
    }
    void mousePressEvent(QMouseEvent* event) override {
        centralStack_.goTo(static_cast<int>(event->position().x() / pitch()));
    }

    CentralStack& centralStack_;
};

QLayout* makeHeading(CentralStack& centralStack) {
    QLabel* title = makeLabel({}, "muted");
    auto* row = new QHBoxLayout;
    row->setContentsMargins(20, 10, 12, 6);
    row->setSpacing(4);
    row->addWidget(title, 1);
    const auto add = [&](const char* icon, const char* name, const char* tip, auto act) {
        QToolButton* button = makeIconButton(icon, name, tip);
        row->addWidget(button, 0, Qt::AlignTop);
        QObject::connect(button, &QToolButton::clicked, &centralStack, act);
        QObject::connect(&centralStack, &CentralStack::changed, button,
                         [&centralStack, button] { button->setVisible(!centralStack.isPresenting()); });
        return button;
    };
    add("present", "Present", "Present on the whole screen (F11)", &CentralStack::presentationRequested);
    add("report", "Handout", "Write this lesson as a PDF, and open it",
        [&centralStack] { centralStack.writeHandout(Answers::shown); });
    QToolButton* edit =
        add("write", "Edit the lesson", "Edit this lesson; of a built-in one, a copy", &CentralStack::toggleEditing);
    edit->setCheckable(true);
    add("lessons", "All lessons", "Show the gallery (Ctrl+G)", &CentralStack::showGallery);
    add("close", "Close the lesson", "Go back to the study", &CentralStack::closeLesson);
    QObject::connect(&centralStack, &CentralStack::changed, title, [&centralStack, title, edit] {
        title->setText(centralStack.lesson() != nullptr ? toQt(centralStack.lesson()->title).left(120) : "");
        edit->setChecked(centralStack.isEditing());
    });
    return row;
}

QLayout* makeWayOn(CentralStack& centralStack) {
    auto *back = new QPushButton("Back"), *next = new QPushButton("Next");
    describe(back, "Previous step", "Previous step (Page Up)");
    describe(next, "Next step", "Next step (Page Down)");
    next->setDefault(true);
    QToolButton* reset = makeIconButton("reset", "Reset", "Show this step as it opened (R)");
    QLabel* count = makeLabel({}, "muted");
    count->setWordWrap(false);
    count->setMinimumWidth(0);
    auto* row = new QHBoxLayout;
    row->setContentsMargins(18, 4, 18, 10);
    row->setSpacing(8);
    row->addWidget(new StepMarks(centralStack), 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{count, reset, back, next})
        row->addWidget(widget);
    QObject::connect(back, &QPushButton::clicked, &centralStack, [&centralStack] { centralStack.moveBy(-1); });
    QObject::connect(next, &QPushButton::clicked, &centralStack, [&centralStack] { centralStack.moveBy(1); });
    QObject::connect(reset, &QToolButton::clicked, &centralStack, &CentralStack::reset);
    QObject::connect(&centralStack, &CentralStack::changed, count, [=, &centralStack] {
        const std::size_t steps = centralStack.lesson() != nullptr ? centralStack.lesson()->steps.size() : 0;
        count->setText(QString("%1 of %2").arg(centralStack.stepIndex() + 1).arg(steps));
        back->setEnabled(centralStack.stepIndex() > 0);
        next->setEnabled(centralStack.stepIndex() + 1 < steps);
        for (QWidget* button : std::initializer_list<QWidget*>{reset, back, next})
            button->setVisible(!centralStack.isPresenting());
    });
    return row;
}

} // namespace

QWidget* makeLessonPanel(CentralStack& centralStack) {
    QFrame* panel = makeFrame("aside");
    auto* text = new StepText;
    auto* editor = new LessonEditor(centralStack);
    auto* column = new QVBoxLayout(panel);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(makeHeading(centralStack));
    column->addWidget(text, 1);
    column->addWidget(editor, 1);
    column->addLayout(makeWayOn(centralStack));

    const auto showText = [&centralStack, text] {
        if (centralStack.lesson() == nullptr)
            return;
        const LessonStep& step = centralStack.lesson()->steps[centralStack.stepIndex()];
        StepText::Words words{toQt(step.title), centralStack.filled(step.text), {}, {}};
        if (!centralStack.isAsking()) {
            words.tryThis = centralStack.filled(step.tryThis);
            words.notice = centralStack.filled(step.notice);
        }
        if (const Reply& reply = centralStack.replyToStep(); asks(step) && reply.isGiven) {
            words.verdict = verdictOn(step.question, reply);
            words.answer = answerAfter(step.question, reply);
        }
        text->setWords(words);
    };
    QObject::connect(&centralStack, &CentralStack::measured, text, showText);
    QObject::connect(&centralStack, &CentralStack::changed, text, [=, &centralStack] {
        text->setVisible(!centralStack.isEditing());
        editor->setVisible(centralStack.isEditing());
        // The numbers are usually there within a moment, and the text then comes whole.
        QTimer::singleShot(centralStack.showsStudy() || centralStack.replyToStep().isGiven ? 0 : 150, text, showText);
    });
    return panel;
}

} // namespace residua
