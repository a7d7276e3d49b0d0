#pragma once

#include "kernels/base/task_control.hpp"
#include "kernels/sparse/matrix.hpp"

namespace residua {

/// Looks briefly for proof that a symmetric matrix whose diagonal has one sign is indefinite: a vector p for which
/// pᵀAp has the other sign, beyond rounding. Returns the rows in which p is large; none proves nothing.
/// Unless it is `thorough`, it spares a large matrix whose rows give no cause, by summing to the other sign.
std::vector<Index> findWrongCurvature(const Matrix& matrix, bool thorough, TaskControl& control);

} // namespace residua
