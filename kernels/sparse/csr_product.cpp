// Products of sparse matrices, row by row (Gustavson, 1978): one pass counts, a second one fills.

#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/loops.cuh"
#include "kernels/sparse/csr_product_cuda.hpp"

#include <array>

namespace residua {
namespace {

struct SparseRow {
    const Index* columns;
    const double* values;
    Index length;
};

SparseRow rowOf(const CsrView& matrix, Index row) {
    return {matrix.columns + matrix.start[row], matrix.values + matrix.start[row], matrix.length(row)};
}

/// Multiplies one row at a time by a matrix. The result's columns come in the order in which they are first met.
class RowProduct {
public:
    /// The result lasts until the next call. Without sums its values are zero.
    template <bool WithSums>
    SparseRow of(const SparseRow& row, const CsrView& matrix) {
        while (!tryToMultiply<WithSums>(row, matrix)) {
            table_.assign(4 * table_.size(), {});
            columns_.resize(table_.size() / slotsAColumn);
            sums_.resize(columns_.size());
        }
        return {columns_.data(), sums_.data(), length_};
    }

private:
    /// It is free unless `turn` is the present one, so the table needs no clearing between rows.
    struct Slot {
        unsigned turn = 0;
        Index column = 0, position = 0;
    };
    static constexpr std::size_t firstSlots = 1024, slotsAColumn = 4;

    template <bool WithSums>
    bool tryToMultiply(const SparseRow& row, const CsrView& matrix) {
        std::fill_n(sums_.begin(), length_, 0.0);
        Slot* table = table_.data();
        Index* columns = columns_.data();
        double* sums = sums_.data();
        const std::size_t mask = table_.size() - 1;
        const unsigned turn = ++turn_;
        Index length = 0, k = 0;
        for (; k < row.length; ++k) {
            const SparseRow met = rowOf(matrix, row.columns[k]);
            if (met.length > std::ssize(columns_) - length)
                break;
            const double factor = row.values[k];
            for (Index m = 0; m < met.length; ++m) {
                const Index column = met.columns[m];
                std::size_t place = static_cast<std::uint64_t>(column) * 0x9e3779b97f4a7c15ULL >> 32 & mask;
                // Whether a column is new cannot be foreseen, so only a collision may take a branch.
                while ((int{table[place].turn == turn} & int{table[place].column != column}) != 0)
                    place = (place + 1) & mask;
                const Index isNew = table[place].turn != turn ? 1 : 0;
                const Index position = table[place].position + isNew * (length - table[place].position);
                length += isNew;
                table[place] = {turn, column, position};
                columns[position] = column;
                if constexpr (WithSums)
                    sums[position] += factor * met.values[m];
            }
        }
        length_ = length;
        return k == row.length;
    }

    std::vector<Slot> table_ = std::vector<Slot>(firstSlots);
    std::vector<Index> columns_ = std::vector<Index>(firstSlots / slotsAColumn);
    std::vector<double> sums_ = std::vector<double>(firstSlots / slotsAColumn);
    Index length_ = 0;
    unsigned turn_ = 0;
};

/// Calls take(row, that row of `first` times each of `others` in turn), on all cores.
template <bool WithSums, std::size_t Count, class Take>
void forEachRowOfProduct(const DeviceCsr& first, const std::array<CsrView, Count>& others, const Take& take) {
    const std::int64_t rowsEach = first.rows / (16 * hostThreads()) + 1;
    constexpr std::int64_t workAnEntry = 16;
    CancelScope* scope = CancelScope::current();
    host::forChunks(divideUp(first.rows, rowsEach), workAnEntry * first.entries(), [&](std::int64_t chunk) {
        std::array<RowProduct, Count> products;
        const auto end = static_cast<Index>(std::min<std::int64_t>(first.rows, (chunk + 1) * rowsEach));
        for (auto row = static_cast<Index>(chunk * rowsEach); row < end; ++row) {
            SparseRow result = rowOf(first.view(), row);
            for (std::size_t k = 0; k < Count; ++k) {
                checkCancel(scope);
                result = products[k].template of<WithSums>(result, others[k]);
            }
            take(row, result);
        }
    });
}

template <std::size_t Count>
DeviceCsr multiplyOnHost(Executor& exec, const DeviceCsr& first, const std::array<CsrView, Count>& others, Index cols) {
    Buffer<Index> lengths(exec, first.rows + 1);
    forEachRowOfProduct<false>(first, others,
                               [&](Index row, const SparseRow& found) { lengths.data()[row] = found.length; });
    DeviceCsr result = DeviceCsr::withLengths(exec, cols, std::move(lengths));
    forEachRowOfProduct<true>(first, others, [to = result.view()](Index row, const SparseRow& found) {
        std::copy_n(found.columns, found.length, to.columns + to.start[row]);
        std::copy_n(found.values, found.length, to.values + to.start[row]);
    });
    return result;
}

} // namespace

DeviceCsr multiply(Executor& exec, const DeviceCsr& left, const DeviceCsr& right) {
#if RESIDUA_CUDA
    if (exec.onGpu())
        return cuda::multiply(exec, left, right);
#endif
    return multiplyOnHost(exec, left, std::array{right.view()}, right.cols);
}

DeviceCsr multiply(Executor& exec, const DeviceCsr& left, const DeviceCsr& middle, const DeviceCsr& right) {
    if (exec.onGpu())
        return multiply(exec, left, multiply(exec, middle, right));
    return multiplyOnHost(exec, left, std::array{middle.view(), right.view()}, right.cols);
}

} // namespace residua
