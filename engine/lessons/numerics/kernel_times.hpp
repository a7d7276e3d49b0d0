#pragma once

// The kernels of SOR and QMRCGSTAB, run side by side on one device.

#include "engine/analysis/speed_report.hpp"
#include "kernels/base/task_control.hpp"
#include "kernels/sparse/grid.hpp"

#include <array>

namespace residua {

/// SOR's five kernels in the order in which they are taught, then the blocked one.
constexpr std::array<std::string_view, 6> sorKernelNames{"natural",          "natural-shared",    "by-colour",
                                                         "by-colour-shared", "by-colour-texture", "blocked"};
/// QMRCGSTAB unmerged, then merged.
constexpr std::array<std::string_view, 2> qmrKernelNames{"no-merging", ""};
/// The sides of the square grids that are timed: one for a cache, one between, and one for main memory.
constexpr std::array<Index, 3> timedSides{100, 500, 2000};

enum class KernelFamily { sor, qmrcgstab };

/// Times each of a family's kernels on Poisson's equation, in the order above. Throws Cancelled or DeviceError.
std::vector<KernelTiming> timeKernels(KernelFamily family, Index side, Device device, TaskControl& control);

/// How far the family's kernels lie apart after some iterations on a small grid, over the largest value.
double gapBetweenKernels(KernelFamily family, Device device);

} // namespace residua
