#pragma once

#include "kernels/exec/loops.cuh"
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

/// The entries for which keep(row, column, value) holds.
template <class Keep>
DeviceCsr filterEntries(Executor& exec, const DeviceCsr& matrix, const Keep& keep) {
    Buffer<Index> lengths(exec, matrix.rows + 1);
    forEach(exec, matrix.rows, FilterRow<Keep>{matrix.view(), {}, lengths.data(), keep}, matrix.rowCost());
    DeviceCsr kept = DeviceCsr::withLengths(exec, matrix.cols, std::move(lengths));
    forEach(exec, matrix.rows, FilterRow<Keep>{matrix.view(), kept.view(), nullptr, keep}, matrix.rowCost());
    return kept;
}

} // namespace residua
