#pragma once

#include <cstdint>
#include <exception>
#include <mutex>
#include <utility>

namespace residua::host {

/// An exception that leaves a thread ends the program. This carries out the one that a serial loop would throw.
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

    /// For after the loop. It then serves for another.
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
