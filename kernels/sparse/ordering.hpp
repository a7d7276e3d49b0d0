#pragma once

// New numberings of a square matrix. Each lists the old row at every new position. All throw Cancelled.

#include "kernels/base/task_control.hpp"
#include "kernels/sparse/matrix.hpp"

namespace residua {

std::vector<Index> naturalOrder(Index rows);

/// For each old row, its new position.
std::vector<Index> positionsIn(std::span<const Index> order);

/// Reverse Cuthill-McKee, from the starts of George and Liu (1979): a narrow band, if rows and columns follow it.
/// The matrix is sparse. `symmetric` promises that its pattern is, which saves a copy.
std::vector<Index> reverseCuthillMcKee(const Matrix& matrix, bool symmetric,
                                       TaskControl& control = TaskControl::none());

/// The order of the rows alone that makes the product of the diagonal's magnitudes largest (Duff and Koster, 2001).
/// Empty if every order leaves a zero there, so that the matrix is singular.
std::vector<Index> largestDiagonalOrder(const Matrix& matrix, TaskControl& control = TaskControl::none());

/// A sparse matrix of these rows, with the columns as they are.
Matrix takeRows(const Matrix& matrix, std::span<const Index> order, TaskControl& control = TaskControl::none());

} // namespace residua
