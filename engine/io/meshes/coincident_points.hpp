#pragma once

#include "engine/model/mesh.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

/// For each point, the index of an earlier one within `tolerance`, which is positive, or else its own. That earlier
/// point maps to itself.
std::vector<Index> originalsOf(std::span<const Point> points, double tolerance, TaskControl& control);

} // namespace residua
