#pragma once

// PETSc's binary files, as far as the driver's inputs need them. engine/io reads them whole.

#include "kernels/sparse/matrix.hpp"

#include <iosfwd>
#include <optional>
#include <string>

namespace residua::petsc {

struct SparseHeading {
    std::int64_t rows = 0, entries = 0;
};
/// Nothing unless the file begins with a square, sparse matrix, of either width of index.
std::optional<SparseHeading> sparseHeadingOf(const std::string& path);
/// Whether a sparse matrix has a zero on the diagonal in its first or its last rows, where a saddle point's constraints
/// lie. It reads no others.
bool hasZeroDiagonalAtAnEnd(const std::string& path);
bool isBinaryVector(const std::string& path);

void writeBinary(std::ostream& out, const Matrix& matrix);
void writeBinary(std::ostream& out, std::span<const double> vector);

} // namespace residua::petsc
