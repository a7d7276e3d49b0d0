#pragma once

#include "engine/model/matrix_facts.hpp"
#include "kernels/sparse/matrix.hpp"

namespace residua {

MatrixFacts examineMatrix(const Matrix& matrix);

} // namespace residua
