#include "app/lessons/panels.hpp"

#include "app/lessons/central_stack.hpp"
#include "app/lessons/step.hpp"
#include "app/session/workspace.hpp"
#include "app/ui/controls.hpp"
#include "app/views/field/field_options.hpp"

#include <QBoxLayout>
#include <QLabel>

#include <utility>

namespace residua {
namespace {

class RunWatch final : public QFrame {
public:
    RunWatch(CentralStack& centralStack, Workspace& workspace)
        : centralStack_(centralStack), workspace_(workspace), words_(makeLabel()) {
        setProperty("role", "alarm");
        (new QHBoxLayout(this))->addWidget(words_);
        layout()->setContentsMargins(20, 8, 20, 8);
        hide();
        connect(&workspace, &Workspace::ticked, this, &RunWatch::follow);
        connect(&centralStack, &CentralStack::changed, this, &RunWatch::follow);
    }

private:
    void follow() {
        const bool applies =
            centralStack_.lesson() != nullptr && centralStack_.showsLesson() && centralStack_.showsStudy();
        const ViewState recorded =
            applies ? centralStack_.lesson()->steps[centralStack_.stepIndex()].viewState : ViewState();
        const Runs& runs = workspace_.study().runs;
        const PlacedView before = std::exchange(placed_, placeRuns(recorded, runs));
        const bool isSameStep = std::exchange(recorded_, recorded) == recorded;
        if (isSameStep && placed_.missing.empty() && (!before.missing.empty() || before.view != placed_.view)) {
            const ViewState view = placed_.view;
            workspace_.select({.run = view.selection.run,
                               .iteration = view.selection.iteration,
                               .node = workspace_.selection().node});
            workspace_.setView(field_setting::beside, viewSetting(view, field_setting::beside));
        }
        const bool isStarting = runs.empty() && workspace_.engine().status().state != Worker::State::idle;
        setVisible(!placed_.missing.empty() && !isStarting);
        if (!placed_.missing.empty())
            words_->setText(placed_.lack() + " To get it back, add the method under Methods (F9) and press Run, or "
                                             "open the saved lesson again.");
    }

    CentralStack& centralStack_;
    Workspace& workspace_;
    QLabel* words_;
    ViewState recorded_;
    PlacedView placed_;
};

} // namespace

QWidget* makeRunWatch(CentralStack& centralStack, Workspace& workspace) {
    return new RunWatch(centralStack, workspace);
}

} // namespace residua
