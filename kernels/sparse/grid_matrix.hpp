#pragma once

#include "kernels/base/task_control.hpp"
#include "kernels/sparse/grid.hpp"
#include "kernels/sparse/matrix.hpp"

namespace residua {

/// The matrix of a stencil. `upwind` is subtracted from the coupling to each neighbour that comes earlier.
Matrix gridMatrix(const Stencil& stencil, double upwind = 0, TaskControl& control = TaskControl::none());

} // namespace residua
