#pragma once

#include "app/session/workspace.hpp"
#include "engine/base/latest.hpp"

namespace residua {

/// Computes a value off the window's thread. A new request makes the one before it void.
template <class Result>
class Background {
public:
    void start(std::function<Result(TaskControl&)> compute) {
        result_ = std::make_shared<Latest<Result>>();
        worker_.start(
            [result = result_, work = std::move(compute)](TaskControl& control) { result->publish(work(control)); });
    }
    void cancel() {
        result_ = nullptr;
        worker_.cancel();
    }
    /// A paused computation waits at its next TaskControl::awaitTurn().
    void setPaused(bool paused) { paused ? worker_.pause() : worker_.resume(); }
    bool isPending() const { return result_ != nullptr; }

    /// The result, once; null until then. A failure goes to the workspace.
    std::shared_ptr<const Result> take(Workspace& workspace) {
        const Worker::Status status = worker_.status();
        if (!result_ || status.state != Worker::State::idle)
            return nullptr;
        if (status.failure)
            workspace.showFailure(status.failure);
        return std::exchange(result_, nullptr)->take();
    }

private:
    std::shared_ptr<Latest<Result>> result_;
    Worker worker_;
};

} // namespace residua
