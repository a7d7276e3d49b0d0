#pragma once

#include "kernels/base/task_control.hpp"
#include "kernels/sparse/matrix.hpp"

namespace residua {

/// Looks briefly for proof that a symmetric matrix whose diagonal has one sign is indefinite: a vector p for which
/// pᵀAp has the other sign, beyond rounding. Returns the rows in which p is large; none proves nothing. Its products
/// visit about `entries` entries, but are at least three.
std::vector<Index> findWrongCurvature(const Matrix& matrix, std::int64_t entries, TaskControl& control);

} // namespace residua
