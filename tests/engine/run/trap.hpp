#pragma once

namespace residua::test {

/// Runs a kernel that traps, after which CUDA serves the process no more. Only in a build with CUDA.
void trapOnGpu();

} // namespace residua::test
