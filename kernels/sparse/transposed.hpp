#pragma once

#include "kernels/sparse/matrix.hpp"

namespace residua {

/// The transpose of a matrix on the host, in sparse form. Throws Cancelled.
Matrix transposeOf(const Matrix& matrix);

} // namespace residua
