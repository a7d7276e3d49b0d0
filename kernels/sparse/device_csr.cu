#include "kernels/sparse/device_csr.hpp"

#include "kernels/exec/atomics.cuh"
#include "kernels/exec/loops.cuh"
#include "kernels/exec/scan.hpp"

#include <stdexcept>

namespace residua {
namespace {

/// Shell's sort: in place, and short enough for one GPU thread a row.
RESIDUA_HD void sortRow(Index* columns, double* values, Index length) {
    Index gap = 1;
    while (gap < length / 3)
        gap = 3 * gap + 1;
    for (; gap > 0; gap /= 3)
        for (Index next = gap; next < length; ++next) {
            const Index column = columns[next];
            const double value = values[next];
            Index hole = next;
            for (; hole >= gap && columns[hole - gap] > column; hole -= gap) {
                columns[hole] = columns[hole - gap];
                values[hole] = values[hole - gap];
            }
            columns[hole] = column;
            values[hole] = value;
        }
}

} // namespace

DeviceCsr DeviceCsr::mirror(Executor& exec, const Matrix& matrix) {
    return {matrix.rows, matrix.cols, Buffer<Index>::mirror(exec, matrix.rowStart),
            Buffer<Index>::mirror(exec, matrix.columns), Buffer<double>::mirror(exec, matrix.values)};
}

DeviceCsr DeviceCsr::withLengths(Executor& exec, Index cols, Buffer<Index> lengths) {
    const std::int64_t entries = countsToStarts(exec, lengths);
    if (entries > std::numeric_limits<Index>::max())
        throw std::length_error("A matrix made during set-up would exceed the limit of 2,147,483,647 entries.");
    const auto rows = static_cast<Index>(lengths.size() - 1);
    return {rows, cols, std::move(lengths), Buffer<Index>(exec, entries), Buffer<double>(exec, entries)};
}

Buffer<double> diagonalOf(Executor& exec, const DeviceCsr& matrix) {
    Buffer<double> diagonal(exec, matrix.rows);
    const CsrView a = matrix.view();
    double* out = diagonal.data();
    const auto find = [=] RESIDUA_HD(Index row) {
        double value = 0;
        for (Index k = a.start[row]; k < a.start[row + 1]; ++k)
            if (a.columns[k] == row)
                value = a.values[k];
        out[row] = value;
    };
    forEach(exec, a.rows, find, matrix.rowCost());
    return diagonal;
}

void sortRows(Executor& exec, DeviceCsr& matrix) {
    const CsrView a = matrix.view();
    const auto sort = [=]
        RESIDUA_HD(Index row) { sortRow(a.columns + a.start[row], a.values + a.start[row], a.length(row)); };
    forEach(exec, a.rows, sort, matrix.rowCost());
}

DeviceCsr transpose(Executor& exec, const DeviceCsr& matrix) {
    const CsrView a = matrix.view();
    auto lengths = Buffer<Index>::zeros(exec, matrix.cols + 1);
    Index* counts = lengths.data();
    forEach(exec, matrix.entries(), [=] RESIDUA_HD(Index k) { fetchAdd(counts + a.columns[k], 1); });

    DeviceCsr result = DeviceCsr::withLengths(exec, matrix.rows, std::move(lengths));
    const CsrView t = result.view();
    const Buffer<Index> cursors = result.start.clone();
    Index* cursor = cursors.data();
    const auto scatter = [=] RESIDUA_HD(Index row) {
        for (Index k = a.start[row]; k < a.start[row + 1]; ++k) {
            const Index position = fetchAdd(cursor + a.columns[k], 1);
            t.columns[position] = row;
            t.values[position] = a.values[k];
        }
    };
    forEach(exec, a.rows, scatter, matrix.rowCost());
    sortRows(exec, result);
    return result;
}

} // namespace residua
