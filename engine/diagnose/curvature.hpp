#pragma once

#include "kernels/base/task_control.hpp"
#include "kernels/sparse/matrix.hpp"

namespace residua {

/// Looks briefly for proof that a symmetric matrix whose diagonal has one sign is indefinite: a vector p for which
/// pᵀAp has the other sign, beyond rounding. Returns the rows in which p is large; none proves nothing.
std::vector<Index> findWrongCurvature(const Matrix& matrix, TaskControl& control = TaskControl::none());

} // namespace residua
