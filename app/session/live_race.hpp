#pragma once

#include "app/session/workspace.hpp"

#include <QDeadlineTimer>

namespace residua {

/// Runs a race (several solvers on one problem) on the engine thread, and brings its snapshots to the GUI thread.
class LiveRace {
public:
    explicit LiveRace(Workspace& workspace) : workspace_(workspace) {}

    /// Starts a race whose runs will replace the study's.
    void start(std::vector<RunRequest> requests, bool paused);
    /// Adds valid requests to the running race, or else starts one beside the study's runs once the engine is free.
    /// Requests that already have a run, or are waiting for one, are left out.
    void add(const std::vector<RunRequest>& requests);
    /// The index of the study's run for a request, unless that run was cancelled, has failed or is about to be
    /// replaced.
    std::optional<std::size_t> runFor(const RunRequest& request) const;
    /// Ignores all further results of the race.
    void drop();

    /// Whether the engine's task is this race.
    bool isGoing() const { return !task_.expired(); }

    struct Update {
        Runs runs;             ///< for the study; a run that has not changed is the study's own
        bool replaces = false; ///< the first of a race that start() began
    };
    /// The newest snapshot, if there is one. Call it on each tick. While the race runs, it returns at most one in so
    /// many milliseconds.
    std::optional<Update> take(int milliseconds);

private:
    struct Link;
    void launch(std::vector<RunRequest> requests, Runs earlier, bool paused);
    void launchWaiting();

    Workspace& workspace_;
    std::shared_ptr<Link> link_;
    std::weak_ptr<const void> task_; ///< expires with the engine's task
    std::vector<std::weak_ptr<const Run>> taken_;
    std::vector<RunRequest> coming_; ///< asked for, and perhaps not yet among the study's runs
    QDeadlineTimer nextUpdate_;
    bool replaces_ = false;
};

} // namespace residua
