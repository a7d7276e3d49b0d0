#pragma once

// The pattern and the schedule of an incomplete factorisation, on the host. Both take the unknown at each position of
// the order of elimination, and throw Cancelled.

#include "kernels/sparse/colouring.hpp"

#include <span>

namespace residua {

/// The matrix with a stored zero for each entry that elimination makes in at most `levels` steps (Saad, 2003, section
/// 10.3.3). Its columns need not ascend. Throws std::length_error if they are too many.
Matrix withFill(const Matrix& matrix, std::span<const Index> order, int levels);

/// Sorts the rows into waves, none of which depends on a row of its own or a later one. Eliminating wave by wave gives
/// the same factors as the order itself.
Colouring wavesOf(const Matrix& matrix, std::span<const Index> order);

} // namespace residua
