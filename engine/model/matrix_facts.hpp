#pragma once

#include "kernels/exec/portable.hpp"

#include <vector>

namespace residua {

/// What one pass over a matrix tells. Rows count from 0.
struct MatrixFacts {
    std::int64_t nonZeros = 0;
    double frobenius = 0;
    bool symmetric = false;          ///< to 1e-12 of the largest entry
    bool diagonallyDominant = false; ///< strictly, in every row
    std::vector<Index> zeroDiagonals;
    std::vector<Index> negativeDiagonals;
    std::vector<Index> emptyRows;
    std::vector<Index> emptyColumns;
    /// Sets of unknowns, coupled to no others, on which a constant can be added to any solution.
    std::vector<std::vector<Index>> floatingParts;
};

} // namespace residua
