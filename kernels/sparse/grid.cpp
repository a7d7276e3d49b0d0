#include "kernels/sparse/grid.hpp"

#include <array>

namespace residua {

Matrix gridMatrix(const Stencil& stencil, double upwind, TaskControl& control) {
    const auto [nx, ny, nz] = stencil.shape;
    const Index cells = stencil.shape.cells();
    Matrix matrix;
    matrix.rows = matrix.cols = cells;
    matrix.rowStart.reserve(static_cast<std::size_t>(cells) + 1);
    matrix.columns.reserve(static_cast<std::size_t>(cells) * (nz > 1 ? 7 : 5));
    matrix.values.reserve(matrix.columns.capacity());

    const auto isFree = [&](Index cell) { return stencil.fixed.empty() || stencil.fixed[cell] == 0; };
    const std::array size{nx, ny, nz}, stride{1, nx, nx * ny};
    for (Index cell = 0; cell < cells; ++cell) {
        if (cell % 0x40000 == 0)
            control.report("Building the matrix", static_cast<double>(cell) / cells);
        const std::array position{cell % nx, cell / nx % ny, cell / (nx * ny)};
        const auto couple = [&](Index other, double value) {
            if (other == cell || (isFree(cell) && isFree(other))) {
                matrix.columns.push_back(other);
                matrix.values.push_back(value);
            }
        };
        for (int axis = 2; axis >= 0; --axis)
            if (position[axis] > 0)
                couple(cell - stride[axis], -1 - upwind);
        couple(cell, stencil.diagonal);
        for (int axis = 0; axis < 3; ++axis)
            if (position[axis] + 1 < size[axis])
                couple(cell + stride[axis], -1);
        matrix.rowStart.push_back(static_cast<Index>(matrix.columns.size()));
    }
    return matrix;
}

} // namespace residua
