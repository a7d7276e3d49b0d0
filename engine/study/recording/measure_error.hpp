#pragma once

#include "engine/model/problem.hpp"
#include "kernels/base/task_control.hpp"

#include <cmath>

namespace residua::recording {

/// The largest relative error that a solve to this tolerance may have. It is the one that our own runs keep to.
double allowedError(double tolerance);

/// Relative errors, up to the null space. They are NaN if they could not be measured.
struct MeasuredError {
    double ofFields = NAN; ///< in the worst field that counts in the equations
    /// The same with far smaller values, which may be a quantity of their own or only the noise of earlier solves.
    double ofSmallValues = NAN;
};

/// Whether the far smaller values of x are enough to be a quantity of their own.
bool hasManySmallValues(const Problem& problem, const std::vector<double>& x);

/// `auto` goes on from x to a far smaller error than is allowed, if it can within so many seconds. Throws Cancelled.
MeasuredError measureError(const Problem& problem, const std::vector<double>& x,
                           std::vector<std::vector<double>> nullVectors, double tolerance, double seconds,
                           TaskControl& control);

} // namespace residua::recording
