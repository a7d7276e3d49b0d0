#pragma once

#include "kernels/base/task_control.hpp"

#include <atomic>
#include <string>
#include <thread>

namespace residua {

/// Makes this thread's host loops and its waits for a GPU cancellable: while it lives they report to the TaskControl
/// now and then, and so may throw Cancelled. It suits work that is discarded if it is cut short, such as a set-up. The
/// innermost scope counts. The stage that was last reported through the scope is repeated.
class CancelScope final : public TaskControl {
public:
    /// Reports at once.
    CancelScope(TaskControl& control, std::string_view stage);
    ~CancelScope() override;
    CancelScope(const CancelScope&) = delete;
    CancelScope& operator=(const CancelScope&) = delete;

    void report(std::string_view stage, double fraction) override;
    std::int64_t awaitTurn(std::int64_t wanted) override { return control_.awaitTurn(wanted); }

    /// This thread's, or null.
    static CancelScope* current();
    /// Throws Cancelled if the work was cancelled, in some nanoseconds. Any thread may call it, but only the scope's
    /// own asks the TaskControl.
    void check();

private:
    TaskControl& control_;
    std::string stage_;
    double fraction_ = -1;
    CancelScope* outer_;
    std::thread::id owner_ = std::this_thread::get_id();
    std::int64_t reportedAt_;
    std::atomic<bool> cancelled_ = false;
};

/// A cancellation point for a long serial loop. The chunks of a parallel loop pass the scope of the thread that began
/// it.
inline void checkCancel(CancelScope* scope = CancelScope::current()) {
    if (scope != nullptr)
        scope->check();
}

/// The same on every 1024th iteration, for a loop with a short body.
inline void checkCancelAt(std::int64_t turn) {
    if (turn % 1024 == 0)
        checkCancel();
}

} // namespace residua
