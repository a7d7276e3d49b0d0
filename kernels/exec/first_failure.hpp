#pragma once

#include <cstdint>
#include <exception>
#include <mutex>
#include <utility>

namespace residua::host {

/// Catches the exceptions of a parallel loop, and keeps the one that a serial loop would have thrown.
class FirstFailure {
public:
    /// Any thread may call it. `turn` is the work's place in the serial loop.
    template <class Work>
    void guard(std::int64_t turn, const Work& work) {
        try {
            work();
        } catch (...) {
            const std::scoped_lock lock(mutex_);
            if (!failure_ || turn < turn_) {
                failure_ = std::current_exception();
                turn_ = turn;
            }
        }
    }

    /// Throws that exception, if there was one, and resets. Call it after the loop.
    void rethrow() {
        if (failure_)
            std::rethrow_exception(std::exchange(failure_, nullptr));
    }

private:
    std::mutex mutex_;
    std::exception_ptr failure_;
    std::int64_t turn_ = 0;
};

} // namespace residua::host
