#include "app/window/window_parts.hpp"

#include "app/session/workspace.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "engine/study/recording/recorded_solve.hpp"
#include "engine/study/systems.hpp"
#include "engine/watch/watch.hpp"

#include <QLabel>
#include <QMainWindow>
#include <QStatusBar>

namespace residua {
namespace {

class WatchFollower final : public QObject {
public:
    WatchFollower(Watch& watch, Workspace& workspace, QMainWindow& window)
        : QObject(&window), watch_(watch), workspace_(workspace), status_(makeLabel({}, "muted")) {
        status_->setWordWrap(false);
        status_->setContentsMargins(12, 0, 12, 0);
        window.statusBar()->setSizeGripEnabled(false);
        window.statusBar()->addWidget(status_, 1);
        status_->setText("Watching " + toQt(watch.program()) + ", and waiting for its first solve…");
        connect(&workspace, &Workspace::ticked, this, &WatchFollower::follow);
        connect(&workspace, &Workspace::opened, this, [this] { isLeft_ = isLeft_ || !isFeeding_; });
    }

private:
    /// The window keeps to the newest solve until the user turns to another, or one has failed.
    bool isAtNewest() const {
        const Study& study = workspace_.study();
        return known_ == 0 ||
               (study.later.empty() && study.runs.size() == 1 && !study.view.selection.iteration && !hasFailed(study));
    }

    void feed(bool hasEnded) {
        std::map<std::size_t, StudySystem> changes = watch_.recording().takeChanges();
        if (known_ > 0 && systemCount(workspace_.study()) != known_) { // an undo has brought back an earlier study
            const Study whole = watch_.recording().study();
            for (std::size_t index = 0; const StudySystem* system : systemsOf(whole))
                changes[index++] = *system;
        }
        const bool follows = isAtNewest();
        const auto failure =
            std::ranges::find_if(changes.lower_bound(std::max<std::size_t>(known_, 1) - 1), changes.end(),
                                 [](const auto& change) { return hasFailed(change.second); });
        const std::size_t firstFailure = failure != changes.end() ? failure->first : SIZE_MAX;
        if (!changes.empty()) {
            isFeeding_ = true;
            workspace_.takeRecorded(changes, known_ == 0);
            isFeeding_ = false;
            known_ = systemCount(workspace_.study());
            status_->setText("Watching " + toQt(watch_.program()) + "…");
        }
        if (follows && known_ > 0 && (hasEnded || !changes.empty()))
            workspace_.showSystem(hasEnded ? mostTellingSolve(workspace_.study()) : std::min(firstFailure, known_ - 1));
    }

    void follow() {
        if (isDone_ || workspace_.loading().state != Worker::State::idle)
            return;
        isDone_ = watch_.result().wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        if (!isLeft_)
            feed(isDone_);
        if (!isDone_)
            return;
        const WatchResult& result = watch_.result().get();
        status_->setText(toQt(watch_.program()) + " has ended with exit code " + QString::number(result.exitCode) +
                         "." + (result.trouble.empty() ? " Its solves are in " + toQt(watch_.studyPath()) + "." : ""));
        if (!result.trouble.empty())
            workspace_.showError(toQt(result.trouble));
    }

    Watch& watch_;
    Workspace& workspace_;
    QLabel* status_;
    std::size_t known_ = 0; ///< solves that the workspace has been given
    bool isFeeding_ = false, isDone_ = false;
    bool isLeft_ = false; ///< the user has opened something else
};

} // namespace

void followWatch(Watch& watch, Workspace& workspace, QMainWindow& window) {
    new WatchFollower(watch, workspace, window);
}

} // namespace residua
