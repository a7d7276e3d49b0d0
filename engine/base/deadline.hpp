#pragma once

#include "kernels/base/stopwatch.hpp"
#include "kernels/base/task_control.hpp"

#include <string>

namespace residua {

/// A TaskControl for a stage of a task, which it cancels once so many seconds have passed.
class Deadline final : public TaskControl {
public:
    Deadline(TaskControl& whole, std::string stage, double seconds)
        : whole_(whole), stage_(std::move(stage)), seconds_(seconds) {}

    void report(std::string_view /*stage*/, double /*fraction*/) override {
        whole_.report(stage_, -1);
        if (watch_.seconds() > seconds_)
            throw Cancelled();
    }

private:
    TaskControl& whole_;
    std::string stage_;
    double seconds_;
    Stopwatch watch_;
};

} // namespace residua
