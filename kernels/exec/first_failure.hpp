#pragma once

#include <cstdint>
#include <exception>
#include <mutex>

namespace residua::host {

/// An exception that leaves an OpenMP region ends the program. This carries out the one that a serial loop would throw.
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

    /// For after the region.
    void rethrow() const {
        if (failure_)
            std::rethrow_exception(failure_);
    }

private:
    std::mutex mutex_;
    std::exception_ptr failure_;
    std::int64_t turn_ = 0;
};

} // namespace residua::host
