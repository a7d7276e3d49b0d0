#pragma once

#include "kernels/exec/buffer.hpp"

namespace residua {

/// Turns counts into starts: each element becomes the sum of those before it. The last element's own count is
/// ignored, so that it ends as the total, which is returned. The total may exceed an Index; the starts are then void.
std::int64_t countsToStarts(Executor& exec, Buffer<Index>& counts);

} // namespace residua
