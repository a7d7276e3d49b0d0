#pragma once

#include "kernels/base/portable.hpp"
#include "kernels/base/task_control.hpp"

#include <functional>

namespace residua::host {

/// Splits a range among `parts` threads and calls body(part, begin, end) on each. If some throw, the exception of the
/// earliest part is thrown here.
void inParts(Index begin, Index end, int parts, const std::function<void(int, Index, Index)>& body);

/// Calls body(begin, end) for runs of `length` items that cover 0 to `count`. `work` is as for forChunks().
void inRuns(std::int64_t count, std::int64_t length, std::int64_t work,
            const std::function<void(std::int64_t, std::int64_t)>& body);

/// Calls body(begin, end) on all cores for ranges that cover 0 to `count`, with progress between them.
void inRanges(Index count, std::string_view stage, TaskControl& control, const std::function<void(Index, Index)>& body);

} // namespace residua::host
