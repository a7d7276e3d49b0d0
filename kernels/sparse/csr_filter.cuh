#pragma once

#include "kernels/exec/loops.cuh"
#include "kernels/exec/scan.hpp"
#include "kernels/sparse/device_csr.hpp"

namespace residua {

template <class Keep>
struct FilterRow {
    CsrView from, to;
    Index* lengths; ///< set in the pass that counts; null in the pass that copies
    Keep keep;

    RESIDUA_HD void operator()(Index row) const {
        const Index begin = from.start[row], end = from.start[row + 1];
        if (lengths != nullptr) {
            Index count = 0;
            for (Index k = begin; k < end; ++k)
                count += keep(row, from.columns[k], from.values[k]) ? 1 : 0;
            lengths[row] = count;
            return;
        }
        // An entry that is not kept is overwritten by the next, since a branch on it would be mispredicted.
        for (Index k = begin, next = to.start[row], last = to.start[row + 1]; next < last; ++k) {
            to.columns[next] = from.columns[k];
            to.values[next] = from.values[k];
            next += keep(row, from.columns[k], from.values[k]) ? 1 : 0;
        }
    }
};

/// The entries for which keep(row, column, value) holds. If that is all of them, it borrows the pattern of `matrix`.
template <class Keep>
DeviceCsr filterEntries(Executor& exec, const DeviceCsr& matrix, const Keep& keep) {
    Buffer<Index> lengths(exec, matrix.rows + 1);
    forEach(exec, matrix.rows, FilterRow<Keep>{matrix.view(), {}, lengths.data(), keep}, matrix.rowCost());
    const auto entries = static_cast<Index>(countsToStarts(exec, lengths));
    if (entries == matrix.entries())
        return {matrix.rows, matrix.cols, matrix.start.borrow(), matrix.columns.borrow(), matrix.values.clone()};
    DeviceCsr kept{matrix.rows, matrix.cols, std::move(lengths), Buffer<Index>(exec, entries),
                   Buffer<double>(exec, entries)};
    forEach(exec, matrix.rows, FilterRow<Keep>{matrix.view(), kept.view(), nullptr, keep}, matrix.rowCost());
    return kept;
}

} // namespace residua
