#pragma once

#include "engine/model/matrix_facts.hpp"
#include "kernels/sparse/matrix.hpp"

#include <optional>

namespace residua {

MatrixFacts examineMatrix(const Matrix& matrix);

/// The first entry of a square matrix that keeps it from MatrixFacts::symmetric.
std::optional<Matrix::Entry> firstAsymmetry(const Matrix& matrix);

} // namespace residua
