#pragma once

#include "kernels/base/task_control.hpp"
#include "kernels/sparse/matrix.hpp"

namespace residua {

/// The exponents of a power of two for each row and each column. Multiplying by those rounds nothing.
struct Equilibration {
    std::vector<int> rows, columns;
};

/// Brings the largest entry of each row and column of a square sparse matrix near 1, and its diagonal as near as it
/// can. A symmetric matrix stays so. The factors span at most 2^450, so their squares are finite. Throws Cancelled.
Equilibration equilibrate(const Matrix& matrix, bool symmetric, TaskControl& control = TaskControl::none());

} // namespace residua
