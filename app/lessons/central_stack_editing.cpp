// How the CentralStack changes the study's own lesson, with undo.

#include "app/lessons/central_stack.hpp"
#include "app/lessons/exhibit_view.hpp"
#include "app/lessons/step.hpp"
#include "app/workbench/document.hpp"
#include "app/workbench/page_host.hpp"

#include <QUndoStack>

namespace residua {
namespace {

class LessonChange final : public QUndoCommand {
public:
    struct State {
        std::shared_ptr<const Lesson> lesson;
        std::size_t step;
    };
    using Apply = std::function<void(const State&)>;

    LessonChange(const QString& what, QString field, State before, State after, Apply apply)
        : QUndoCommand(what), field_(std::move(field)), before_(std::move(before)), after_(std::move(after)),
          apply_(std::move(apply)) {}

    void undo() override { apply_(before_); }
    void redo() override { apply_(after_); }
    int id() const override { return field_.isEmpty() ? -1 : 1; }
    bool mergeWith(const QUndoCommand* command) override {
        const auto& next = static_cast<const LessonChange&>(*command);
        if (next.field_ != field_ || next.after_.step != after_.step)
            return false;
        after_ = next.after_;
        return true;
    }

private:
    QString field_;
    State before_, after_;
    Apply apply_;
};

} // namespace

void CentralStack::toggleEditing() {
    isEditing_ = isOwn() && !isEditing_;
    arrange();
    if (!lesson_ || isOwn_)
        return;
    const auto copy = std::make_shared<Lesson>(*lesson_);
    for (std::size_t step = 0; step < copy->steps.size(); ++step)
        copy->steps[step] = kept_.recall(*lesson_, step);
    recordView(copy->steps[step_]);
    document_.beforeLeaving([this, copy] {
        copy_ = copy;
        workspace_.open(copy->problem);
    });
}

/// After the document has taken the new study as saved, so that the copy counts as unsaved work.
void CentralStack::takeCopy() {
    const std::shared_ptr<const Lesson> copy = std::exchange(copy_, nullptr);
    if (!copy || copy->problem != workspace_.study().problem->input->source)
        return;
    workspace_.editResults([&](Study& study) { study.lesson = copy; });
    beginEditing(step_);
}

void CentralStack::beginEditing(std::size_t step) {
    begin(workspace_.study().lesson, true, step);
    isEditing_ = true;
    arrange();
}

void CentralStack::takeOwnLesson() {
    const std::shared_ptr<const Lesson>& own = workspace_.study().lesson;
    if (!isOwn() || own == lesson_)
        return;
    if (!own) {
        closeLesson();
        return;
    }
    lesson_ = own;
    step_ = std::min(step_, own->steps.size() - 1);
    if (!showSame(opened_, own->steps[step_])) {
        openStep();
        return;
    }
    kept_.forget(*own, step_);
    arrange();
}

void CentralStack::edit(const QString& what, const QString& field,
                        const std::function<void(Lesson&, std::size_t&)>& change) {
    const std::shared_ptr<const Lesson> before = workspace_.study().lesson;
    Lesson lesson =
        before ? *before : Lesson{.name = document_.stem().toStdString(), .title = document_.stem().toStdString()};
    const std::size_t from = isOwn() ? step_ : lesson.steps.size();
    std::size_t step = from;
    change(lesson, step);
    const auto apply = [this](const LessonChange::State& state) {
        const bool opens = state.lesson && !isOwn();
        if (isOwn() && state.lesson)
            step_ = state.step;
        workspace_.editResults([&](Study& study) { study.lesson = state.lesson; });
        if (opens)
            beginEditing(state.step);
    };
    const auto after = lesson.steps.empty() ? nullptr : std::make_shared<const Lesson>(std::move(lesson));
    workspace_.undoStack().push(new LessonChange(what, field, {before, from}, {after, step}, apply));
}

void CentralStack::recordView(LessonStep& step) const {
    if (!lesson_ || opened_.exhibit.empty()) {
        step.system = std::make_shared<const StudySystem>(workspace_.study());
        step.view = pageHost_.viewName();
        step.viewState = pageHost_.subject() == Subject::solve ? withRunTitles(pageHost_.view(), workspace_.study())
                                                               : pageHost_.view();
    } else {
        step.exhibit = opened_.exhibit;
        step.controls = opened_.controls;
        step.settings = exhibitView_->exhibit() != nullptr ? exhibitView_->settings() : opened_.settings;
    }
}

void CentralStack::addStep() {
    if (!workspace_.study().problem)
        return;
    isEditing_ = true;
    edit("Add a step", {}, [this](Lesson& lesson, std::size_t& step) {
        LessonStep added{.title = "New step"};
        recordView(added);
        step = std::min(step + 1, lesson.steps.size());
        lesson.steps.insert(lesson.steps.begin() + static_cast<std::ptrdiff_t>(step), added);
    });
    emit stepAdded();
}

void CentralStack::keepView() {
    edit("Change the step's view", {}, [this](Lesson& lesson, std::size_t& step) { recordView(lesson.steps[step]); });
}

} // namespace residua
