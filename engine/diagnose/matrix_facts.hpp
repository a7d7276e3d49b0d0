#pragma once

#include "engine/model/matrix_facts.hpp"
#include "kernels/sparse/matrix.hpp"

#include <optional>

namespace residua {

/// From this ratio on, the sizes of rows or of columns lie far apart.
constexpr double farApart = 5e7;

MatrixFacts examineMatrix(const Matrix& matrix);

/// The first entry of a square matrix that keeps it from MatrixFacts::symmetric.
std::optional<Matrix::Entry> firstAsymmetry(const Matrix& matrix);

} // namespace residua
