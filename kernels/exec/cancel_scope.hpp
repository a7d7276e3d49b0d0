#pragma once

#include "kernels/base/task_control.hpp"

#include <atomic>
#include <string>
#include <thread>

namespace residua {

/// While it lives, this thread's host loops and its waits for a GPU report a stage now and then, and so may throw
/// Cancelled. It suits work that is thrown away if it is cut short, such as a set-up. The innermost one counts.
/// Work that reports through the scope itself has its latest stage repeated.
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
    /// Any thread may call it, but only the scope's own asks the TaskControl. It takes some nanoseconds.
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

/// For a long serial loop. The chunks of a parallel one pass the scope of the thread that began it.
inline void checkCancel(CancelScope* scope = CancelScope::current()) {
    if (scope != nullptr)
        scope->check();
}

/// For a loop whose turns are too short to check in each.
inline void checkCancelAt(std::int64_t turn) {
    if (turn % 1024 == 0)
        checkCancel();
}

} // namespace residua
