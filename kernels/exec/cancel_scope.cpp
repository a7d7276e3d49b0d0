#include "kernels/exec/cancel_scope.hpp"

#include <ctime>

namespace residua {
namespace {

thread_local CancelScope* innermost = nullptr;

std::int64_t coarseMilliseconds() {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
}

} // namespace

CancelScope::CancelScope(TaskControl& control, std::string_view stage)
    : control_(control), stage_(stage), outer_(innermost), reportedAt_(coarseMilliseconds()) {
    control.report(stage, -1);
    innermost = this;
}

CancelScope::~CancelScope() {
    innermost = outer_;
}

void CancelScope::report(std::string_view stage, double fraction) {
    stage_ = stage;
    fraction_ = fraction;
    control_.report(stage, fraction);
}

CancelScope* CancelScope::current() {
    return innermost;
}

void CancelScope::check() {
    constexpr std::int64_t millisecondsBetweenReports = 20;
    if (cancelled_.load(std::memory_order_relaxed))
        throw Cancelled();
    if (std::this_thread::get_id() != owner_ || coarseMilliseconds() < reportedAt_ + millisecondsBetweenReports)
        return;
    reportedAt_ = coarseMilliseconds();
    try {
        control_.report(stage_, fraction_);
    } catch (const Cancelled&) {
        cancelled_ = true;
        throw;
    }
}

} // namespace residua
