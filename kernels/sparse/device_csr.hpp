#pragma once

#include "kernels/exec/buffer.hpp"
#include "kernels/sparse/matrix.hpp"

namespace residua {

/// Compressed rows as a loop body sees them.
struct CsrView {
    Index rows;
    const Index* start;
    Index* columns;
    double* values;

    RESIDUA_HD Index length(Index row) const { return start[row + 1] - start[row]; }
};

/// A sparse matrix in an executor's memory, for set-up work. Columns need not ascend.
struct DeviceCsr {
    Index rows = 0;
    Index cols = 0;
    Buffer<Index> start;
    Buffer<Index> columns;
    Buffer<double> values;

    /// On the CPU it shares the memory of `matrix`, which must be sparse and outlive it, and it must only be read.
    static DeviceCsr mirror(Executor& exec, const Matrix& matrix);
    /// Makes room for rows of the given lengths (rows + 1 elements). Throws std::length_error past an Index.
    static DeviceCsr withLengths(Executor& exec, Index cols, Buffer<Index> lengths);

    Index entries() const { return static_cast<Index>(values.size()); }
    /// The work of one row, for forEach.
    std::int64_t rowCost() const { return 1 + entries() / (rows + 1); }
    CsrView view() const { return {rows, start.data(), columns.data(), values.data()}; }
};

Buffer<double> diagonalOf(Executor& exec, const DeviceCsr& matrix);
/// Makes each row's columns ascend.
void sortRows(Executor& exec, DeviceCsr& matrix);
/// Its columns ascend.
DeviceCsr transpose(Executor& exec, const DeviceCsr& matrix);
/// Each entry's terms are added in the same order every time.
DeviceCsr multiply(Executor& exec, const DeviceCsr& left, const DeviceCsr& right);
/// Likewise. A CPU takes each row through both products, and so never holds the first one's result.
DeviceCsr multiply(Executor& exec, const DeviceCsr& left, const DeviceCsr& middle, const DeviceCsr& right);

} // namespace residua
