#include "engine/base/worker.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace residua {
namespace {

std::atomic<bool> workersYield = false;

void takePriority() {
    constexpr int niceness = 10;
    if (workersYield)
        setpriority(PRIO_PROCESS, gettid(), niceness);
}

} // namespace

void makeWorkersYield() {
    workersYield = true;
}

class Worker::Thread final : public TaskControl {
    using Clock = std::chrono::steady_clock;
    using Seconds = std::chrono::duration<double>;

public:
    Thread()
        : thread_([this] {
              takePriority();
              serve();
          }) {}
    ~Thread() override {
        change([&] { closing_ = cancelled = true; });
        thread_.join();
    }

    /// Changes the shared state and wakes whoever waits on it.
    template <class Change>
    void change(Change apply) {
        const std::lock_guard lock(mutex);
        apply();
        changed.notify_all();
    }

    bool idle() const { return !busy_ && !next; }

    void report(std::string_view newStage, double newFraction) override {
        const std::lock_guard lock(mutex);
        if (cancelled)
            throw Cancelled();
        status.stage = newStage;
        status.fraction = newFraction;
    }

    std::int64_t awaitTurn(std::int64_t wanted) override {
        std::unique_lock lock(mutex);
        for (;;) {
            if (cancelled)
                throw Cancelled();
            if (paused && singleSteps > 0) {
                --singleSteps;
                return 1;
            }
            if (paused) {
                changed.wait(lock);
                lastTurn_ = Clock::now();
            } else if (pace == 0) {
                return wanted;
            } else if (const double due = Seconds(Clock::now() - lastTurn_).count() * pace; due >= 1) {
                return takeTurn(due, wanted);
            } else {
                changed.wait_for(lock, Seconds((1 - due) / pace));
            }
        }
    }

    std::mutex mutex;
    std::condition_variable changed;
    Task next;
    Status status;
    bool cancelled = false, paused = false;
    std::int64_t singleSteps = 0;
    double pace = 0;

private:
    /// Steps that are due but not wanted stay due, for a tenth of a second at most.
    std::int64_t takeTurn(double due, std::int64_t wanted) {
        const double credit = std::min(due, 1 + pace / 10);
        const auto steps = static_cast<std::int64_t>(std::min(credit, static_cast<double>(wanted)));
        lastTurn_ = Clock::now() - std::chrono::duration_cast<Clock::duration>(Seconds((credit - steps) / pace));
        return steps;
    }

    void serve() {
        std::unique_lock lock(mutex);
        for (;;) {
            changed.wait(lock, [&] { return closing_ || next; });
            if (closing_)
                return;
            busy_ = true;
            cancelled = false;
            lastTurn_ = Clock::now();
            Task task = std::exchange(next, nullptr);
            lock.unlock();
            const std::exception_ptr failure = runCatching(task);
            task = nullptr;
            lock.lock();
            if (!next)
                status.failure = failure;
            busy_ = false;
            changed.notify_all();
        }
    }

    std::exception_ptr runCatching(const Task& task) {
        try {
            task(*this);
        } catch (const Cancelled&) {
            return nullptr;
        } catch (...) {
            return std::current_exception();
        }
        return nullptr;
    }

    bool busy_ = false, closing_ = false;
    Clock::time_point lastTurn_;
    std::thread thread_;
};

Worker::Worker() : thread_(std::make_unique<Thread>()) {}

Worker::~Worker() = default;

void Worker::start(Task task, bool paused) {
    Thread& thread = *thread_;
    thread.change([&] {
        thread.next = std::move(task);
        thread.status = {};
        thread.cancelled = true;
        thread.paused = paused;
        thread.singleSteps = 0;
    });
}

void Worker::pause() {
    thread_->change([&] { thread_->paused = true; });
}

void Worker::resume() {
    thread_->change([&] {
        thread_->paused = false;
        thread_->singleSteps = 0;
    });
}

void Worker::step() {
    thread_->change([&] {
        thread_->paused = true;
        ++thread_->singleSteps;
    });
}

void Worker::cancel() {
    thread_->change([&] {
        thread_->next = nullptr;
        thread_->cancelled = true;
    });
}

void Worker::setPace(double stepsPerSecond) {
    thread_->change([&] { thread_->pace = stepsPerSecond; });
}

Worker::Status Worker::status() const {
    const std::lock_guard lock(thread_->mutex);
    Status status = thread_->status;
    status.state = thread_->idle() ? State::idle : thread_->paused ? State::paused : State::running;
    return status;
}

bool Worker::waitUntilIdle(std::chrono::milliseconds timeout) {
    std::unique_lock lock(thread_->mutex);
    return thread_->changed.wait_for(lock, timeout, [&] { return thread_->idle(); });
}

} // namespace residua
