#include "app/lessons/lesson_panel.hpp"

#include "app/lessons/central_stack.hpp"
#include "app/lessons/lesson_editor.hpp"
#include "app/lessons/step_text.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"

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
    explicit StepMarks(Classroom& classroom) : classroom_(classroom) {
        describe(this, "Place in the lesson", "Click to go to a step");
        setMinimumHeight(20);
        setCursor(Qt::PointingHandCursor);
        connect(&classroom, &Classroom::changed, this, [this] { update(); });
    }

private:
    double pitch() const { return 1.0 * width() / classroom_.lesson()->steps.size(); }

    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        const double gap = std::min(4.0, pitch() / 4);
        for (std::size_t step = 0; step < classroom_.lesson()->steps.size(); ++step) {
            const std::size_t present = classroom_.stepIndex();
            painter.setBrush(step == present ? theme().accent : step < present ? theme().faint : theme().border);
            painter.drawRoundedRect(QRectF(step * pitch() + gap / 2, height() / 2.0 - 2, pitch() - gap, 4), 2, 2);
        }
    }
    void mousePressEvent(QMouseEvent* event) override {
        classroom_.goTo(static_cast<int>(event->position().x() / pitch()));
    }

    Classroom& classroom_;
};

QLayout* makeHeading(Classroom& classroom) {
    QLabel* title = makeLabel({}, "muted");
    auto* row = new QHBoxLayout;
    row->setContentsMargins(20, 10, 12, 6);
    row->setSpacing(4);
    row->addWidget(title, 1);
    const auto add = [&](const char* icon, const char* name, const char* tip, auto act) {
        QToolButton* button = makeIconButton(icon, name, tip);
        row->addWidget(button, 0, Qt::AlignTop);
        QObject::connect(button, &QToolButton::clicked, &classroom, act);
        QObject::connect(&classroom, &Classroom::changed, button,
                         [&classroom, button] { button->setVisible(!classroom.isPresenting()); });
        return button;
    };
    add("present", "Present", "Present on the whole screen (F11)", &Classroom::presentationRequested);
    add("report", "Handout", "Write this lesson as a PDF, and open it", &Classroom::writeHandout);
    QToolButton* edit =
        add("write", "Edit the lesson", "Edit this lesson; of a built-in one, a copy", &Classroom::toggleEditing);
    edit->setCheckable(true);
    add("lessons", "All lessons", "Show the gallery (Ctrl+G)", &Classroom::showGallery);
    add("close", "Close the lesson", "Go back to the study", &Classroom::closeLesson);
    QObject::connect(&classroom, &Classroom::changed, title, [&classroom, title, edit] {
        title->setText(classroom.lesson() != nullptr ? toQt(classroom.lesson()->title).left(120) : "");
        edit->setChecked(classroom.isEditing());
    });
    return row;
}

QLayout* makeWayOn(Classroom& classroom) {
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
    row->addWidget(new StepMarks(classroom), 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{count, reset, back, next})
        row->addWidget(widget);
    QObject::connect(back, &QPushButton::clicked, &classroom, [&classroom] { classroom.moveBy(-1); });
    QObject::connect(next, &QPushButton::clicked, &classroom, [&classroom] { classroom.moveBy(1); });
    QObject::connect(reset, &QToolButton::clicked, &classroom, &Classroom::reset);
    QObject::connect(&classroom, &Classroom::changed, count, [=, &classroom] {
        const std::size_t steps = classroom.lesson() != nullptr ? classroom.lesson()->steps.size() : 0;
        count->setText(QString("%1 of %2").arg(classroom.stepIndex() + 1).arg(steps));
        back->setEnabled(classroom.stepIndex() > 0);
        next->setEnabled(classroom.stepIndex() + 1 < steps);
        for (QWidget* button : std::initializer_list<QWidget*>{reset, back, next})
            button->setVisible(!classroom.isPresenting());
    });
    return row;
}

} // namespace

QWidget* makeLessonPanel(Classroom& classroom) {
    QFrame* panel = makeFrame("aside");
    auto* text = new StepText;
    auto* editor = new LessonEditor(classroom);
    auto* column = new QVBoxLayout(panel);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(makeHeading(classroom));
    column->addWidget(text, 1);
    column->addWidget(editor, 1);
    column->addLayout(makeWayOn(classroom));

    const auto showText = [&classroom, text] {
        if (classroom.lesson() == nullptr)
            return;
        const LessonStep& step = classroom.lesson()->steps[classroom.stepIndex()];
        text->setWords({toQt(step.title), classroom.filled(step.text), classroom.filled(step.tryThis),
                        classroom.filled(step.notice)});
    };
    QObject::connect(&classroom, &Classroom::measured, text, showText);
    QObject::connect(&classroom, &Classroom::changed, text, [=, &classroom] {
        text->setVisible(!classroom.isEditing());
        editor->setVisible(classroom.isEditing());
        // The numbers are usually there within a moment, and the text then comes whole.
        QTimer::singleShot(classroom.showsStudy() ? 0 : 150, text, showText);
    });
    return panel;
}

} // namespace residua
