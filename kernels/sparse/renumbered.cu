#include "kernels/sparse/renumbered.hpp"

#include "kernels/exec/loops.cuh"

namespace residua {
namespace {

struct FindPosition {
    const Index* order;
    Index* positionOf;
    RESIDUA_HD void operator()(Index position) const { positionOf[order[position]] = position; }
};

struct TakeRow {
    CsrView from;
    const Index *order, *positionOf;
    Index first;
    Entries wanted;
    Index* lengths; ///< set in the pass that counts; null in the pass that copies
    CsrView to = {};

    RESIDUA_HD bool isWanted(Index row, Index column) const {
        if (column == row)
            return wanted == Entries::all || wanted == Entries::fromDiagonal;
        return wanted == Entries::all || (column < row) == (wanted == Entries::beforeDiagonal);
    }

    /// Returns the row's length.
    RESIDUA_HD Largest<Index> operator()(Index row) const {
        const Index unknown = order[first + row];
        Index taken = 0;
        for (Index k = from.start[unknown]; k < from.start[unknown + 1]; ++k) {
            const Index column = positionOf[from.columns[k]];
            if (!isWanted(first + row, column))
                continue;
            if (lengths == nullptr) {
                to.columns[to.start[row] + taken] = column;
                to.values[to.start[row] + taken] = from.values[k];
            }
            ++taken;
        }
        if (lengths != nullptr)
            lengths[row] = taken;
        return {taken};
    }
};

struct TakeLength {
    CsrView from;
    const Index* order;
    Index* lengths;
    RESIDUA_HD void operator()(Index row) const { lengths[row] = from.length(order[row]); }
};

/// 2^`shift` threads share a row, so that a GPU's loads and stores lie side by side.
struct CopyRow {
    CsrView from, to;
    const Index *order, *positionOf;
    int shift;

    RESIDUA_HD void operator()(Index thread) const {
        const Index row = thread >> shift, source = from.start[order[row]], target = to.start[row];
        for (Index k = thread - (row << shift), length = to.length(row); k < length; k += 1 << shift) {
            to.columns[target + k] = positionOf[from.columns[source + k]];
            to.values[target + k] = from.values[source + k];
        }
    }
};

} // namespace

Renumbered::Renumbered(Executor& exec, std::shared_ptr<const DeviceCsr> matrix, const Buffer<Index>& order)
    : exec_(exec), matrix_(std::move(matrix)), order_(order.data()), positionOf_(exec, order.size()) {
    forEach(exec, matrix_->rows, FindPosition{order_, positionOf_.data()});
}

std::shared_ptr<DeviceCsr> Renumbered::rows(RowRange range, Entries wanted) const {
    Buffer<Index> lengths(exec_, range.count + 1);
    TakeRow take{matrix_->view(), order_, positionOf_.data(), range.first, wanted, lengths.data()};
    sumOf(exec_, range.count, take, matrix_->rowCost());
    auto part = std::make_shared<DeviceCsr>(DeviceCsr::withLengths(exec_, matrix_->cols, std::move(lengths)));
    take.lengths = nullptr;
    take.to = part->view();
    // Only the layouts for short rows gain from the order, and one GPU thread is slow to sort a long one.
    constexpr Index longestToSort = 1024;
    if (sumOf(exec_, range.count, take, matrix_->rowCost()).value <= longestToSort)
        sortRows(exec_, *part);
    return part;
}

std::shared_ptr<const DeviceCsr> Renumbered::whole() const {
    const Index rows = matrix_->rows;
    Buffer<Index> lengths(exec_, rows + 1);
    forEach(exec_, rows, TakeLength{matrix_->view(), order_, lengths.data()});
    auto all = std::make_shared<DeviceCsr>(DeviceCsr::withLengths(exec_, matrix_->cols, std::move(lengths)));
    const int shift = exec_.onGpu() && rows < 1 << 27 ? 4 : 0;
    forEach(exec_, rows << shift, CopyRow{matrix_->view(), all->view(), order_, positionOf_.data(), shift},
            matrix_->rowCost());
    return all;
}

} // namespace residua
