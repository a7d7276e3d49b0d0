#pragma once

#include "kernels/sparse/structure.hpp"

#include <vector>

namespace residua {

/// The rows in which some measure is past its limit.
struct Excess {
    std::vector<Index> rows;
    Index worstRow = 0;
    double worst = 0;
};

/// What a few passes over a matrix tell. Rows count from 0. It counts as symmetric to 1e-12 of the largest entry in
/// either row of each pair.
struct MatrixFacts : Structure {
    std::int64_t nonZeros = 0;
    double frobenius = 0;
    double skew = 0;                 ///< Σ |a[i][j] - a[j][i]| / Σ |a[i][j]| off the diagonal; 0 if symmetric
    bool diagonallyDominant = false; ///< strictly, in every row
    bool weaklyDominant = false;
    Index bandwidth = 0; ///< the largest |i - j|
    /// If the sizes of the rows, or of the columns, lie far apart: their ratio, and those on the side with fewer.
    /// A row with a single entry only fixes a value, so its size does not count.
    Excess outsizedRows, outsizedColumns;
    double rowSpread = 1; ///< that ratio for all rows
    Excess tinyDiagonals; ///< the rest of the row and of the column, over the diagonal entry
    Excess contrast;      ///< a stiff row's diagonal over that of a soft row which hangs on it
    Excess convection;    ///< the skew part of a row of a transport equation, over its symmetric part
    /// Of a symmetric matrix: rows with an entry larger than the geometric mean of its two diagonal entries.
    std::vector<Index> negativeMinors;
    std::vector<Index> zeroDiagonals;
    std::vector<Index> negativeDiagonals;
    std::vector<Index> emptyRows;
    std::vector<Index> emptyColumns;
};

} // namespace residua
