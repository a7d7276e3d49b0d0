#pragma once

#include "engine/model/problem.hpp"
#include "kernels/base/task_control.hpp"

namespace residua::recording {

/// The largest relative error that a solve to this tolerance may have. It is the one that our own runs keep to.
double allowedError(double tolerance);

/// The relative error of x, in its worst field and up to the null space. `auto` goes on from x to a far smaller error
/// than is allowed. NaN if it does not get there within so many seconds. Throws Cancelled.
double measureError(const Problem& problem, const std::vector<double>& x, std::vector<std::vector<double>> nullVectors,
                    double tolerance, double seconds, TaskControl& control);

} // namespace residua::recording
