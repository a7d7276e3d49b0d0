#pragma once

#include <chrono>

namespace residua::host {

/// The back-off of a pool thread on a busy machine. A thread that is preempted within a chunk stalls the loop for a
/// time slice, which is a hundred small loops. So one that is preempted often sleeps, for longer each time, until such
/// stalls are a small part of the whole.
class GivingWay {
public:
    using Duration = std::chrono::nanoseconds;

    GivingWay() { wake(); }

    /// How long the thread should sleep now; zero if it may go on. It is cheap enough to call between chunks.
    Duration restDue();
    /// Restarts the accounting after a sleep, which does not count as lost time.
    void wake();
    /// Accounts for a time in which the thread wanted a core, and the part of it in which it had none.
    Duration restAfter(Duration wanted, Duration lost);

private:
    std::chrono::steady_clock::time_point lookedAt_;
    Duration ran_{};
    long preemptions_ = 0;
    Duration excess_{}, undisturbed_{}, lastRest_{};
};

} // namespace residua::host
