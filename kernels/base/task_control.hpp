#pragma once

#include <cstdint>
#include <exception>
#include <string_view>

namespace residua {

class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "cancelled"; }
};

/// The interface through which long work reports progress and learns of pause, step and cancel. This base class never
/// interrupts it. Call it from the thread that owns the work, outside parallel regions, at least every 50 ms or so.
class TaskControl {
public:
    virtual ~TaskControl() = default;

    /// Names the stage and the share of it that is done (negative if unknown). Throws Cancelled.
    virtual void report(std::string_view /*stage*/, double /*fraction*/) {}

    /// Waits while the work is paused or ahead of its pace, then returns how many of the `wanted` steps (iterations
    /// or rounds) may run now, at least one. Throws Cancelled.
    virtual std::int64_t awaitTurn(std::int64_t wanted) { return wanted; }

    static TaskControl& none() {
        static TaskControl idle;
        return idle;
    }
};

} // namespace residua
