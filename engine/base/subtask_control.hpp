#pragma once

#include "kernels/base/task_control.hpp"

#include <algorithm>
#include <string>

namespace residua {

/// A TaskControl for one of several equal parts of a task, which scales its progress to the whole.
class SubtaskControl final : public TaskControl {
public:
    /// Throws Cancelled.
    SubtaskControl(TaskControl& whole, std::string stage, std::size_t part, std::size_t parts)
        : whole_(whole), stage_(std::move(stage)), part_(static_cast<double>(part)),
          parts_(static_cast<double>(parts)) {
        report({}, 0);
    }

    void report(std::string_view /*stage*/, double fraction) override {
        whole_.report(stage_, (part_ + std::clamp(fraction, 0.0, 1.0)) / parts_);
    }
    std::int64_t awaitTurn(std::int64_t wanted) override { return whole_.awaitTurn(wanted); }

private:
    TaskControl& whole_;
    std::string stage_;
    double part_, parts_;
};

} // namespace residua
