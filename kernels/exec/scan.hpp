#pragma once

#include "kernels/exec/buffer.hpp"

namespace residua {

/// An exclusive prefix sum in place, which turns counts into starts. The last element's own count is ignored, so that
/// it ends as the total, which is returned. If the total exceeds an Index, the starts are invalid.
std::int64_t countsToStarts(Executor& exec, Buffer<Index>& counts);

} // namespace residua
