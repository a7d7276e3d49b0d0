#pragma once

#include <chrono>

namespace residua::host {

/// Tells a helper thread when to leave its core to other programs. A helper that loses its core in the middle of a
/// chunk holds the loop up for a time slice, which is a hundred small loops. So one that keeps losing it rests, and
/// for longer each time, until such waits are a small part of the whole.
class GivingWay {
public:
    using Duration = std::chrono::nanoseconds;

    GivingWay() { wake(); }

    /// For between chunks, and cheap enough for every loop. Zero if the thread may go on.
    Duration restDue();
    /// For after the thread has slept, which is no loss.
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
