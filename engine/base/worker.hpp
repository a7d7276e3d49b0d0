#pragma once

#include "kernels/base/task_control.hpp"

#include <chrono>
#include <functional>
#include <memory>
#include <string>

namespace residua {

/// A background thread that runs one task at a time and steers it through its TaskControl. The engine thread is
/// one Worker; loading and layout have their own. Only waitUntilIdle() and the destructor wait for the task.
class Worker {
public:
    using Task = std::function<void(TaskControl&)>;
    enum class State { idle, running, paused };

    /// Of the task that was started last.
    struct Status {
        State state = State::idle;
        std::string stage;
        double fraction = -1;
        std::exception_ptr failure; ///< what it threw, unless that was Cancelled
    };

    Worker();
    /// Cancels the task and waits for it.
    ~Worker();

    /// Cancels the current task and runs this one after it.
    void start(Task task, bool paused = false);
    void pause();
    void resume();
    /// Pauses, and allows one more step.
    void step();
    void cancel();
    /// Holds tasks to so many steps a second; 0 lifts the limit.
    void setPace(double stepsPerSecond);

    Status status() const;
    /// False if the time ran out first.
    bool waitUntilIdle(std::chrono::milliseconds timeout);

private:
    class Thread;
    std::unique_ptr<Thread> thread_;
};

/// Workers made from now on, and the threads that they start, give way to the process's other threads. A window asks
/// for it, so that drawing does not wait for a core.
void makeWorkersYield();

} // namespace residua
