#include "kernels/exec/giving_way.hpp"

#include "kernels/exec/host_cores.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <thread>

namespace residua::host {

using namespace std::chrono_literals;

void GivingWay::wake() {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    lookedAt_ = std::chrono::steady_clock::now();
    ran_ = timeOnCore(pthread_self());
    preemptions_ = usage.ru_nivcsw;
}

GivingWay::Duration GivingWay::restDue() {
    if (std::chrono::steady_clock::now() - lookedAt_ < 500us)
        return {};
    std::this_thread::yield(); // to a rival that is waiting, now that no chunk is held
    const GivingWay before = *this;
    wake();
    const Duration wanted = lookedAt_ - before.lookedAt_;
    // Without a preemption the thread has waited for a disk or a lock.
    return restAfter(wanted, preemptions_ != before.preemptions_ ? wanted - (ran_ - before.ran_) : 0s);
}

GivingWay::Duration GivingWay::restAfter(Duration wanted, Duration lost) {
    // A rival takes half of a core, in slices of some milliseconds; the system's own chores take far less.
    constexpr Duration slice = 4ms, longestRest = 64 * slice;
    excess_ = std::max(Duration{}, excess_ + lost - wanted / 4);
    undisturbed_ += wanted - lost;
    if (excess_ < slice / 4)
        return {};
    lastRest_ = undisturbed_ > 4 * slice ? slice : std::clamp(4 * lastRest_, slice, longestRest);
    excess_ = undisturbed_ = {};
    return lastRest_;
}

} // namespace residua::host
