#pragma once

// The threads behind all host loops. Each thread that runs loops has helpers of its own, which inherit its priority.

#include "kernels/exec/loops_host.hpp"

namespace residua::host {

/// Calls body(chunk) for each chunk, on this thread and on those of its helpers that are running. It waits only for
/// chunks that have been begun, never for a thread. Throws what the first chunk to fail throws, or Cancelled within a
/// CancelScope. A loop within a chunk stays on that chunk's thread.
void shareOut(std::int64_t chunks, Sharing sharing, const std::function<void(std::int64_t)>& body);

} // namespace residua::host
