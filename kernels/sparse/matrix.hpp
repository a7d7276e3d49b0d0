#pragma once

#include "kernels/base/portable.hpp"

#include <span>
#include <vector>

namespace residua {

/// A matrix in host memory. Sparse: compressed rows with ascending columns, no repeats and no stored zeros.
/// Dense: no indices, and the values row by row.
struct Matrix {
    Index rows = 0;
    Index cols = 0;
    std::vector<Index> rowStart{0}; ///< rows + 1 positions; empty if dense
    std::vector<Index> columns;
    std::vector<double> values;
    /// It is the real equivalent of a complex matrix: each entry a + bi is the block [a -b; b a], and a vector has the
    /// real and the imaginary part of each value in turn.
    bool isComplex = false;

    struct Entry {
        Index row;
        Index column;
        double value;
    };
    /// Sums repeated positions, in the order given, and drops zeros. Indices start at 0.
    static Matrix fromEntries(Index rows, Index cols, std::span<const Entry> entries);
    static Matrix dense(Index rows, Index cols, std::vector<double> values);

    bool isDense() const { return rowStart.empty(); }
    bool isSquare() const { return rows == cols; }
    std::int64_t storedEntries() const { return static_cast<std::int64_t>(values.size()); }
    /// The position in `values` of a row's first entry; rowBegin(rows) is their end.
    std::int64_t rowBegin(Index row) const { return isDense() ? std::int64_t{row} * cols : rowStart[row]; }
    /// Zero where nothing is stored.
    double at(Index row, Index column) const;

    /// Calls visit(column, value) for each non-zero entry of a row, from left to right.
    template <class Visit>
    void forEachInRow(Index row, Visit&& visit) const {
        const std::int64_t begin = rowBegin(row), end = rowBegin(row + 1);
        for (std::int64_t k = begin; k < end; ++k)
            if (values[k] != 0)
                visit(isDense() ? static_cast<Index>(k - begin) : columns[k], values[k]);
    }
};

struct RowRange {
    Index first = 0;
    Index count = 0;
};

} // namespace residua
