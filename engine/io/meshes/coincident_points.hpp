#pragma once

#include "engine/model/mesh.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

/// For each point, itself or an earlier one within `tolerance`, which is positive. That one stands for itself.
std::vector<Index> originalsOf(std::span<const Point> points, double tolerance, TaskControl& control);

} // namespace residua
