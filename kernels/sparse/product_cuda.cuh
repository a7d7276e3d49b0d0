#pragma once

// The GPU's products, for each layout of operator.hpp.

#include "kernels/exec/launch.cuh"
#include "kernels/sparse/operator.hpp"

namespace residua::cuda {

template <class Real>
__device__ Real elementAt(const OperatorView<Real>& a, const Real* x) {
    return a.textureReads ? __ldg(x) : *x;
}

/// Takes several runs at a time and their columns a turn earlier, so that all their loads are in flight together.
template <bool Absolute, int Run, class Real, class Column>
__device__ Real slicedRow(const OperatorView<Real>& a, const Column* columns, const Real* x, unsigned place) {
    constexpr int together = Run == 1 ? 8 : 3;
    const Index begin = __ldg(a.start + place / sliceRows), width = __ldg(a.start + place / sliceRows + 1) - begin;
    const Real* values = a.values + std::int64_t{begin} * Run * sliceRows + place % sliceRows;
    columns += std::int64_t{begin} * sliceRows + place % sliceRows;
    Index column[together];
    const auto loadColumns = [&](Index left) {
#pragma unroll
        for (int k = 0; k < together; ++k)
            column[k] = k < left ? __ldcs(columns + k * sliceRows) : 0;
        columns += together * sliceRows;
    };
    loadColumns(width);
    Real sum = 0;
#pragma unroll 1
    for (Index left = width; left > 0; left -= together, values += together * Run * sliceRows) {
        Real entry[together * Run], element[together * Run];
#pragma unroll
        for (int k = 0; k < together * Run; ++k) {
            entry[k] = k / Run < left ? __ldcs(values + k * sliceRows) : 0;
            element[k] = k / Run < left ? elementAt(a, x + column[k / Run] + k % Run) : 0;
        }
        loadColumns(left - together);
#pragma unroll
        for (int k = 0; k < together * Run; ++k)
            sum += term<Absolute>(entry[k], element[k]);
    }
    return sum;
}

template <bool Absolute, int Run, class Real>
__device__ Real slicedRow(const OperatorView<Real>& a, const Real* x, unsigned place) {
    return a.offsets != nullptr ? slicedRow<Absolute, Run>(a, a.offsets, x + place, place)
                                : slicedRow<Absolute, Run>(a, a.columns, x, place);
}

/// A warp takes a slice, and each lane holds one of its diagonals. The rows are so light that waiting is their whole
/// cost, so a warp asks for the next slice's list, this slice's elements and the last slice's `use` at the same time.
template <bool Absolute, bool OneValueEach, class Real, class Use, class Value>
__device__ void multiplyDiagonals(const OperatorView<Real>& a, const Real* x, const Use& use, GridSum<Value>& total) {
    constexpr int together = 8;
    const unsigned rows = a.rows, lane = threadIdx.x % sliceRows;
    const auto listOf = [&](unsigned row) {
        const bool listed = row - lane < rows && lane < static_cast<unsigned>(a.width);
        return listed ? a.diagonals[std::int64_t{row / sliceRows} * a.width + lane] : Diagonal<Real>{};
    };
    unsigned row = threadIndex(), waiting = rows;
    Real waitingSum = 0;
    for (Diagonal<Real> next = listOf(row); row - lane < rows; row += threadCount()) {
        const Diagonal<Real> mine = next;
        next = listOf(row + threadCount());
        Real sum = 0;
        int first = 0;
        do {
            const std::int64_t position = (std::int64_t{row / sliceRows} * a.width + first) * sliceRows + lane;
            Real entry[together], element[together];
#pragma unroll
            for (int k = 0; k < together; ++k) {
                const bool present = (__shfl_sync(wholeWarp, mine.rows, first + k) >> lane & 1) != 0;
                const Index column = static_cast<Index>(row) + __shfl_sync(wholeWarp, mine.offset, first + k);
                element[k] = present ? elementAt(a, x + column) : 0;
                if constexpr (!OneValueEach)
                    entry[k] = present ? __ldcs(a.values + position + k * sliceRows) : 0;
            }
            if (first == 0 && waiting < rows)
                total.add(use, static_cast<Index>(waiting), waitingSum);
#pragma unroll
            for (int k = 0; k < together; ++k)
                sum +=
                    term<Absolute>(OneValueEach ? __shfl_sync(wholeWarp, mine.value, first + k) : entry[k], element[k]);
            first += together;
        } while (first < a.width);
        waiting = row;
        waitingSum = sum;
    }
    if (waiting < rows)
        total.add(use, static_cast<Index>(waiting), waitingSum);
}

/// Adds use(row, its element of A x) to `sum`, for this thread's share of the rows.
template <Layout Kind, bool Absolute, class Real, class Use, class Value>
__device__ void multiplyShare(const OperatorView<Real>& a, const Real* x, const Use& use, GridSum<Value>& sum) {
    const unsigned rows = a.rows;
    if constexpr (Kind == Layout::diagonals) {
        a.values == nullptr ? multiplyDiagonals<Absolute, true>(a, x, use, sum)
                            : multiplyDiagonals<Absolute, false>(a, x, use, sum);
    } else if constexpr (Kind == Layout::sliced) {
        for (unsigned place = threadIndex(); place < rows; place += threadCount()) {
            const Index row = a.rowAt(static_cast<Index>(place));
            sum.add(use, row,
                    a.run == 1 ? slicedRow<Absolute, 1>(a, x, place) : slicedRow<Absolute, longRun>(a, x, place));
        }
    } else {
        const unsigned lane = threadIdx.x % a.lanes;
        // A block goes round the loop as one, so that whole warps reach the shuffles.
        for (unsigned first = blockIdx.x * (blockThreads / a.lanes); first < rows; first += threadCount() / a.lanes) {
            const unsigned row = first + threadIdx.x / a.lanes;
            Real part = 0;
            if (row < rows) {
                const std::int64_t begin = a.rowBegin(row);
                const auto length = static_cast<unsigned>(a.rowBegin(row + 1) - begin);
#pragma unroll 4
                for (unsigned k = lane; k < length; k += a.lanes) {
                    const Index column = a.start != nullptr ? a.columns[begin + k] - a.firstColumn : k;
                    part += term<Absolute>(a.values[begin + k], elementAt(a, x + column));
                }
            }
            part = sumOverWarp(part, a.lanes);
            if (row < rows && lane == 0)
                sum.add(use, static_cast<Index>(row), part);
        }
    }
}

template <Layout Kind, bool Absolute, class Value, class Real, class Use, class Finish>
__global__ void __launch_bounds__(blockThreads, Kind == Layout::rows ? 6 : 4)
    product(Pass pass, OperatorView<Real> a, const Real* x, Use use, Finish finish) {
    if (pass.halted())
        return;
    GridSum<Value> sum;
    multiplyShare<Kind, Absolute>(a, x, use, sum);
    sum.finish(pass, finish);
}

/// Calls work(the layout as a compile-time constant).
template <class Work>
void withLayout(Layout layout, const Work& work) {
    if (layout == Layout::diagonals)
        work(std::integral_constant<Layout, Layout::diagonals>{});
    else if (layout == Layout::sliced)
        work(std::integral_constant<Layout, Layout::sliced>{});
    else
        work(std::integral_constant<Layout, Layout::rows>{});
}

} // namespace residua::cuda
