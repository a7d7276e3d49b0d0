#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace residua {

/// A system that only the ranks of a parallel run hold. Its Problem has no matrix, and its unknowns are the cells of a
/// picture: each stands for a box of the system's grid, or else for a stretch of its rows.
struct Thinning {
    std::array<std::int64_t, 3> shape{1, 1, 1}; ///< of the grid, or else the rows and two ones
    std::int64_t mostCells = 1;                 ///< along an axis
    std::int64_t entries = 0;
    bool isWholeTriangle = false; ///< a file with only an upper triangle is to be taken as it is
    bool wasSaved = false;        ///< it came out of a study, whose names must not lead to this user's files

    std::int64_t unknowns() const { return shape[0] * shape[1] * shape[2]; }
    std::int64_t cellsAlong(std::size_t axis) const { return std::min(shape[axis], mostCells); }
    std::int64_t cells() const { return cellsAlong(0) * cellsAlong(1) * cellsAlong(2); }

    /// The first of a cell's rows.
    std::int64_t rowOf(std::int64_t cell) const {
        std::int64_t row = 0, stride = 1;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::int64_t along = cellsAlong(axis);
            row += stride * ((cell % along * shape[axis] + along - 1) / along);
            cell /= along;
            stride *= shape[axis];
        }
        return row;
    }
};

} // namespace residua
