#pragma once

// The GPU's products, for each layout of operator.hpp.

#include "kernels/exec/launch.cuh"
#include "kernels/sparse/operator.hpp"

namespace residua::cuda {

/// Chosen at compile time, since a test beside each load slows a product by 6% or more.
template <Loads Way, class Real>
__device__ Real elementAt(const Real* x) {
    return Way == Loads::texture ? __ldg(x) : *x;
}

/// Takes several runs at a time and their columns a turn earlier, so that all their loads are in flight together.
template <bool Absolute, Loads Way, int Run, class Real, class Column>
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
            element[k] = k / Run < left ? elementAt<Way>(x + column[k / Run] + k % Run) : 0;
        }
        loadColumns(left - together);
#pragma unroll
        for (int k = 0; k < together * Run; ++k)
            sum += term<Absolute>(entry[k], element[k]);
    }
    return sum;
}

template <bool Absolute, Loads Way, int Run, class Real>
__device__ Real slicedRow(const OperatorView<Real>& a, const Real* x, unsigned place) {
    return a.offsets != nullptr ? slicedRow<Absolute, Way, Run>(a, a.offsets, x + place, place)
                                : slicedRow<Absolute, Way, Run>(a, a.columns, x, place);
}

/// The diagonals of the slice that this warp has in hand. Reading them here takes half the loads of shuffling them.
template <class Real>
__device__ Diagonal<Real>* listOfWarp() {
    __shared__ Diagonal<Real> lists[blockThreads / sliceRows][mostDiagonals];
    return lists[threadIdx.x / sliceRows];
}

/// A warp takes a slice, and each lane fetches one of its diagonals. The rows are so light that waiting is their whole
/// cost, so a warp asks for the next slice's list, this slice's elements and the last slice's `use` at the same time.
template <bool Absolute, Loads Way, bool OneValueEach, class Real, class Use, class Value>
__device__ void multiplyDiagonals(const OperatorView<Real>& a, const Real* x, const Use& use, GridSum<Value>& total) {
    constexpr int together = 8;
    const unsigned rows = a.rows, lane = threadIdx.x % sliceRows;
    Diagonal<Real>* list = listOfWarp<Real>();
    const auto listOf = [&](unsigned row) {
        const bool listed = row - lane < rows && lane < static_cast<unsigned>(a.width);
        return listed ? a.diagonals[std::int64_t{row / sliceRows} * a.width + lane] : Diagonal<Real>{};
    };
    unsigned row = threadIndex(), waiting = rows;
    Real waitingSum = 0;
    for (Diagonal<Real> next = listOf(row); row - lane < rows; row += threadCount()) {
        __syncwarp();
        list[lane] = next;
        __syncwarp();
        next = listOf(row + threadCount());
        Real sum = 0;
        int first = 0;
        do {
            const std::int64_t position = (std::int64_t{row / sliceRows} * a.width + first) * sliceRows + lane;
            Real entry[together], element[together];
#pragma unroll
            for (int k = 0; k < together; ++k) {
                const Index offset = list[first + k].offset;
                const bool present = (list[first + k].rows & 1U << lane) != 0;
                element[k] = present ? elementAt<Way>(x + row + offset) : 0;
                if constexpr (!OneValueEach)
                    entry[k] = present ? __ldcs(a.values + position + k * sliceRows) : 0;
            }
            if (first == 0 && waiting < rows)
                total.add(use, static_cast<Index>(waiting), waitingSum);
#pragma unroll
            for (int k = 0; k < together; ++k)
                sum += term<Absolute>(OneValueEach ? list[first + k].value : entry[k], element[k]);
            first += together;
        } while (first < a.width);
        waiting = row;
        waitingSum = sum;
    }
    if (waiting < rows)
        total.add(use, static_cast<Index>(waiting), waitingSum);
}

/// Adds use(row, its element of A x) to `sum`, for this thread's share of the rows.
template <Layout Kind, bool Absolute, Loads Way, class Real, class Use, class Value>
__device__ void multiplyShare(const OperatorView<Real>& a, const Real* x, const Use& use, GridSum<Value>& sum) {
    const unsigned rows = a.rows;
    if constexpr (Kind == Layout::diagonals || Kind == Layout::constantDiagonals) {
        multiplyDiagonals<Absolute, Way, Kind == Layout::constantDiagonals>(a, x, use, sum);
    } else if constexpr (Kind == Layout::sliced) {
        for (unsigned place = threadIndex(); place < rows; place += threadCount()) {
            const Index row = a.rowAt(static_cast<Index>(place));
            sum.add(use, row,
                    a.run == 1 ? slicedRow<Absolute, Way, 1>(a, x, place)
                               : slicedRow<Absolute, Way, longRun>(a, x, place));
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
                    part += term<Absolute>(a.values[begin + k], elementAt<Way>(x + column));
                }
            }
            part = sumOverWarp(part, a.lanes);
            if (row < rows && lane == 0)
                sum.add(use, static_cast<Index>(row), part);
        }
    }
}

/// As many blocks on a multiprocessor as run without spilling registers, which would double a product's time.
template <Layout Kind, class Real, class Value, class Use>
constexpr int blocksAtOnce() {
    constexpr bool lightest =
        std::is_same_v<Real, double> && std::is_same_v<Value, Sums<1>> && sizeof(Use) <= 5 * sizeof(void*);
    return Kind == Layout::rows || (Kind == Layout::constantDiagonals && lightest) ? 6 : 4;
}

template <Layout Kind, bool Absolute, Loads Way, class Value, class Real, class Use, class Finish>
__global__ void __launch_bounds__(blockThreads, blocksAtOnce<Kind, Real, Value, Use>())
    product(Pass pass, OperatorView<Real> a, const Real* x, Use use, Finish finish) {
    if (pass.halted())
        return;
    GridSum<Value> sum;
    multiplyShare<Kind, Absolute, Way>(a, x, use, sum);
    sum.finish(pass, finish);
}

/// Calls work(the layout as a compile-time constant).
template <class Work>
void withLayout(Layout layout, const Work& work) {
    if (layout == Layout::constantDiagonals)
        work(std::integral_constant<Layout, Layout::constantDiagonals>{});
    else if (layout == Layout::diagonals)
        work(std::integral_constant<Layout, Layout::diagonals>{});
    else if (layout == Layout::sliced)
        work(std::integral_constant<Layout, Layout::sliced>{});
    else
        work(std::integral_constant<Layout, Layout::rows>{});
}

} // namespace residua::cuda
