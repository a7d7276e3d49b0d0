#pragma once

#include "kernels/sparse/matrix.hpp"

#include <iosfwd>

namespace residua {

/// A sparse matrix in coordinate form, a dense one in array form. The numbers read back to the same bits.
void writeMatrixMarket(std::ostream& out, const Matrix& matrix);
/// One column in array form.
void writeMatrixMarket(std::ostream& out, std::span<const double> vector);

} // namespace residua
