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
        Index end = lengths != nullptr ? 0 : to.start[row];
        for (Index k = from.start[row]; k < from.start[row + 1]; ++k) {
            if (!keep(row, from.columns[k], from.values[k]))
                continue;
            if (lengths == nullptr) {
                to.columns[end] = from.columns[k];
                to.values[end] = from.values[k];
            }
            ++end;
        }
        if (lengths != nullptr)
            lengths[row] = end;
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
