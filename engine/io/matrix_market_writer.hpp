#pragma once

#include "kernels/sparse/matrix.hpp"

#include <iosfwd>

namespace residua {

/// A sparse matrix in coordinate form, a dense one in array form, and a complex one as complex. The numbers read back
/// to the same bits.
void writeMatrixMarket(std::ostream& out, const Matrix& matrix);
/// Columns of one length, in array form. Complex ones have the two parts of each value in turn.
void writeMatrixMarket(std::ostream& out, std::span<const std::vector<double>> columns, bool isComplex);

} // namespace residua
