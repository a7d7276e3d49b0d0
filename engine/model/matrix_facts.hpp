#pragma once

#include "kernels/exec/portable.hpp"

#include <vector>

namespace residua {

/// What one pass over a matrix tells. Rows count from 0.
struct MatrixFacts {
    std::int64_t nonZeros = 0;
    double frobenius = 0;
    bool symmetric = false;          ///< to 1e-12 of the largest entry in either row of each pair
    double skew = 0;                 ///< Σ |a[i][j] - a[j][i]| / Σ |a[i][j]| off the diagonal; 0 if symmetric
    bool diagonallyDominant = false; ///< strictly, in every row
    bool weaklyDominant = false;
    Index bandwidth = 0; ///< the largest |i - j|
    /// If the rows' sizes span more than 14 powers of ten, those on the side with fewer.
    std::vector<Index> outsizedRows;
    std::vector<Index> zeroDiagonals;
    std::vector<Index> negativeDiagonals;
    std::vector<Index> emptyRows;
    std::vector<Index> emptyColumns;
    /// Sets of unknowns, coupled to no others, on which a constant can be added to any solution.
    std::vector<std::vector<Index>> floatingParts;
};

} // namespace residua
