#pragma once

#include "kernels/base/task_control.hpp"
#include "kernels/sparse/matrix.hpp"

#include <vector>

namespace residua {

/// A box of cells, numbered with x fastest. A flat grid has nz = 1.
struct GridShape {
    Index nx = 1, ny = 1, nz = 1;

    RESIDUA_HD Index cells() const { return nx * ny * nz; }
};

/// Says that a matrix is the 5-point or 7-point Laplacian of a grid: `diagonal` on the diagonal and -1 between
/// neighbours that are both free. A fixed cell keeps its row, with the diagonal alone.
struct Stencil {
    GridShape shape;
    double diagonal = 4;
    std::vector<std::uint8_t> fixed; ///< one flag a cell, or empty if none is fixed
};

/// The matrix of a stencil. `upwind` is subtracted from the coupling to each neighbour that comes earlier.
Matrix gridMatrix(const Stencil& stencil, double upwind = 0, TaskControl& control = TaskControl::none());

} // namespace residua
