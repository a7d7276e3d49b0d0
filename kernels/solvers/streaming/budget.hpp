#pragma once

#include "kernels/exec/device.hpp"

#include <optional>

namespace residua::streaming {

/// The memory that a run may plan with: what is `wanted` if so much is free, or else what is free, less some for the
/// driver's kernels and page tables. A budget that it once gave is granted again while a little less is free.
std::size_t budgetOn(Device device, std::optional<std::size_t> wanted);

} // namespace residua::streaming
