#pragma once

#include "kernels/base/task_control.hpp"
#include "kernels/sparse/matrix.hpp"

#include <functional>

namespace residua {

/// x = A⁻¹b, or A⁻ᵀb.
using InverseProduct = std::function<void(const double* b, double* x, bool transposed)>;

/// Eigen's sparse LU of a matrix that is first equilibrated, since pivots are chosen by their size.
/// Empty if the matrix is singular. Throws Cancelled.
InverseProduct factoriseMatrix(const Matrix& matrix, bool symmetric, TaskControl& control);

} // namespace residua
