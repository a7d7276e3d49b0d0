#pragma once

#include "app/session/workspace.hpp"

#include <QDeadlineTimer>

namespace residua {

/// A watched race on the workspace's engine, as the window's thread sees it.
class LiveRace {
public:
    explicit LiveRace(Workspace& workspace) : workspace_(workspace) {}

    /// Its runs will take the place of the study's.
    void start(std::vector<RunRequest> requests, bool paused);
    /// Valid requests join the race that is going, or else start one beside the study's runs once the engine is free.
    /// Those that have a run already, or are waiting for one, are left out.
    void add(const std::vector<RunRequest>& requests);
    /// Which of the study's runs answers a request. Not one that was cancelled, failed or is about to be replaced.
    std::optional<std::size_t> runFor(const RunRequest& request) const;
    /// Nothing more comes of the race.
    void drop();

    /// Whether the engine's task is this race.
    bool isGoing() const { return !task_.expired(); }

    struct News {
        Runs runs;             ///< for the study; a run that has not changed is the study's own
        bool replaces = false; ///< the first of a race that start() began
    };
    /// Call it on each tick. While the race runs, there is news at most once in so many milliseconds.
    std::optional<News> take(int milliseconds);

private:
    struct Link;
    void launch(std::vector<RunRequest> requests, Runs earlier, bool paused);
    void launchWaiting();

    Workspace& workspace_;
    std::shared_ptr<Link> link_;
    std::weak_ptr<const void> task_; ///< expires with the engine's task
    std::vector<std::weak_ptr<const Run>> taken_;
    std::vector<RunRequest> coming_; ///< asked for, and perhaps not yet among the study's runs
    QDeadlineTimer nextNews_;
    bool replaces_ = false;
};

} // namespace residua
