#include "engine/base/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <ctime>

namespace residua {
namespace {

std::atomic<std::time_t> requestedAt = 0;

void onInterrupt(int signal) {
    // `timeout` and shells may send one signal twice, to the process and to its group.
    const std::time_t now = std::time(nullptr);
    if (std::time_t first = 0; !requestedAt.compare_exchange_strong(first, now) && now > first + 1) {
        std::signal(signal, SIG_DFL);
        std::raise(signal);
    }
}

} // namespace

void catchInterrupts() {
    requestedAt = 0;
    std::signal(SIGINT, onInterrupt);
    std::signal(SIGTERM, onInterrupt);
    if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN)
        std::signal(SIGHUP, onInterrupt);
}

bool interruptRequested() {
    return requestedAt != 0;
}

} // namespace residua
