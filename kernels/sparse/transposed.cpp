#include "kernels/sparse/transposed.hpp"

#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/host_pages.hpp"

#include <numeric>

namespace residua {

Matrix transposeOf(const Matrix& matrix) {
    const auto forEachEntry = [&](const auto& visit) {
        for (Index row = 0; row < matrix.rows; ++row) {
            checkCancelAt(row);
            matrix.forEachInRow(row, [&](Index column, double value) { visit(row, column, value); });
        }
    };
    Matrix turned{matrix.cols, matrix.rows, std::vector<Index>(matrix.cols + std::size_t{1}), {}, {}, matrix.isComplex};
    forEachEntry([&](Index, Index column, double) { ++turned.rowStart[column + 1]; });
    std::partial_sum(turned.rowStart.begin(), turned.rowStart.end(), turned.rowStart.begin());
    growTo(turned.columns, turned.rowStart.back());
    growTo(turned.values, turned.rowStart.back());
    std::vector<Index> next = turned.rowStart;
    forEachEntry([&](Index row, Index column, double value) {
        turned.columns[next[column]] = row;
        turned.values[next[column]++] = value;
    });
    return turned;
}

} // namespace residua
