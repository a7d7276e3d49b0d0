#pragma once

#include "app/session/workspace.hpp"
#include "engine/base/latest.hpp"

#include <QCoreApplication>

#include <variant>

namespace residua {

/// A result that is code: what is left to do on the GUI thread once the background work has ended.
using Continuation = std::function<void()>;

/// Runs a function on a Worker and hands its result to the GUI thread, much as QFutureWatcher does.
/// Starting again cancels the earlier function and drops its result.
template <class Result = std::monostate>
class BackgroundTask {
public:
    using Publish = std::function<void(Result)>;

    /// Runs on a thread of its own.
    BackgroundTask() : own_(std::in_place), worker_(*own_) {}
    /// Runs on the workspace's engine thread, so that Pause and Cancel act on it.
    explicit BackgroundTask(Workspace& workspace) : worker_(workspace.engine()) {}
    /// Cancels the work. An owner that writes a file calls wait() first.
    ~BackgroundTask() {
        cancel();
        wait();
    }

    /// The result is what `compute` returns.
    void start(std::function<Result(TaskControl&)> compute) {
        stream([work = std::move(compute)](const Publish& publish, TaskControl& control) { publish(work(control)); });
        streams_ = false;
    }
    /// For work that returns nothing: `result` is delivered if it succeeds.
    void run(Worker::Task task, Result result = {}) {
        start([work = std::move(task), outcome = std::move(result)](TaskControl& control) {
            work(control);
            return outcome;
        });
    }
    /// For work that publishes results as it goes. A newer one replaces one that was not taken.
    void stream(std::function<void(const Publish&, TaskControl&)> task, bool paused = false) {
        streams_ = true;
        results_ = std::make_shared<Latest<Result>>();
        worker_.start(
            [results = results_, work = std::move(task)](TaskControl& control) {
                work([&](Result result) { results->publish(std::move(result)); }, control);
            },
            paused);
    }
    /// Drops the results. It does not stop the engine thread, which may be at other work by now.
    void cancel() {
        results_ = nullptr;
        if (own_)
            own_->cancel();
    }
    /// Paused work waits at its next TaskControl::awaitTurn().
    void setPaused(bool paused) { paused ? worker_.pause() : worker_.resume(); }
    /// Blocks until its own thread is idle. It serves onMainThread() meanwhile, which work that draws a chart calls.
    void wait() {
        while (own_ && !own_->waitUntilIdle(std::chrono::milliseconds(10)))
            QCoreApplication::sendPostedEvents(qApp, QEvent::MetaCall);
    }

    /// True from the start until take() has seen the end, or until cancel().
    bool isPending() const { return results_ != nullptr; }
    Worker::Status status() const { return worker_.status(); }

    /// Returns each result once, and otherwise null. A failure becomes the workspace's error message.
    std::shared_ptr<const Result> take(Workspace& workspace) {
        if (!results_)
            return nullptr;
        const Worker::Status now = status();
        if (own_ ? now.state != Worker::State::idle : results_.use_count() > 1)
            return streams_ ? results_->take() : nullptr;
        if (own_ && now.failure) // the workspace itself shows those of the engine thread
            workspace.showFailure(now.failure);
        return std::exchange(results_, nullptr)->take();
    }

private:
    std::optional<Worker> own_;
    Worker& worker_;
    std::shared_ptr<Latest<Result>> results_; ///< shared with the running function for as long as that lives
    bool streams_ = false;
};

/// Runs the task's continuations as they arrive. `owner` holds the task.
inline void runContinuations(BackgroundTask<Continuation>& task, Workspace& workspace, QObject* owner) {
    QObject::connect(&workspace, &Workspace::ticked, owner, [&task, &workspace] {
        if (const auto then = task.take(workspace))
            (*then)();
    });
}

} // namespace residua
