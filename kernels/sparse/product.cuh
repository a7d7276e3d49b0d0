#pragma once

// Matrix-vector products, merged with whatever the caller does with each row of the result.

#include "kernels/exec/loops.cuh"
#include "kernels/sparse/operator.hpp"

namespace residua {

#ifdef __CUDACC__
namespace cuda {

template <bool Absolute, class Real>
__device__ Real term(Real entry, const Real* x, bool textureReads) {
    const Real product = entry * (textureReads ? __ldg(x) : *x);
    return Absolute ? fabs(product) : product;
}

/// Loads a group of entries and columns before any of the vector, to keep several loads in flight.
template <bool Absolute, class Real, class Column>
__device__ Real slicedRow(const OperatorView<Real>& a, const Column* columns, const Real* x, unsigned row) {
    constexpr int group = 4;
    const Index begin = __ldg(a.start + row / sliceRows), width = __ldg(a.start + row / sliceRows + 1) - begin;
    const std::int64_t first = std::int64_t{begin} * sliceRows + row % sliceRows;
    const Real* values = a.values + first;
    columns += first;
    Real sum = 0;
    for (Index left = width; left > 0; left -= group, values += group * sliceRows, columns += group * sliceRows) {
        Real entry[group];
        Index column[group];
#pragma unroll
        for (int k = 0; k < group; ++k) {
            entry[k] = k < left ? __ldcs(values + k * sliceRows) : 0;
            column[k] = __ldcs(columns + (k < left ? k : 0) * sliceRows);
        }
#pragma unroll
        for (int k = 0; k < group; ++k)
            sum += term<Absolute>(entry[k], x + column[k], a.textureReads);
    }
    return sum;
}

template <bool Absolute, class Value, class Real, class Use, class Finish>
__global__ void __launch_bounds__(blockThreads)
    multiplySliced(Pass pass, OperatorView<Real> a, const Real* x, Use use, Finish finish) {
    if (pass.halted())
        return;
    GridSum<Value> sum;
    for (unsigned row = threadIndex(); row < static_cast<unsigned>(a.rows); row += threadCount())
        sum.add(use, static_cast<Index>(row),
                a.offsets != nullptr ? slicedRow<Absolute>(a, a.offsets, x + row, row)
                                     : slicedRow<Absolute>(a, a.columns, x, row));
    sum.finish(pass, finish);
}

template <bool Absolute, class Value, class Real, class Use, class Finish>
__global__ void __launch_bounds__(blockThreads)
    multiplyByRows(Pass pass, OperatorView<Real> a, const Real* x, Use use, Finish finish) {
    if (pass.halted())
        return;
    GridSum<Value> sum;
    const unsigned lane = threadIdx.x % a.lanes, rows = a.rows;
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
                part += term<Absolute>(a.values[begin + k], x + column, a.textureReads);
            }
        }
        part = sumOverWarp(part, a.lanes);
        if (row < rows && lane == 0)
            sum.add(use, static_cast<Index>(row), part);
    }
    sum.finish(pass, finish);
}

} // namespace cuda
#endif

/// Calls use(row, its element of a product that is at hand from row `first` on).
template <class Real, class Use>
struct UseProduct {
    const Real* product;
    Index first;
    Use use;
    RESIDUA_HD auto operator()(Index row) const { return use(row, product[row - first]); }
};

/// Queues use(row, (A x)[row]) for each row, then finish(the sum of what they return) as reduce() does.
/// With Absolute the product is |A| |x|. `use` may write to x only where no other row reads it.
template <bool Absolute = false, class Real, class Use, class Finish = NoFinish>
void multiply(Executor& exec, const OperatorView<Real>& a, const Real* x, const Use& use, const Finish& finish = {}) {
#ifdef __CUDACC__
    if (exec.onGpu()) {
        using Value = decltype(use(Index{}, Real{}));
        const auto pass = cuda::Pass::summing<Value>(exec);
        if (a.sliced)
            cuda::launch<cuda::multiplySliced<Absolute, Value, Real, Use, Finish>>(exec, a.rows, pass, a, x, use,
                                                                                   finish);
        else
            cuda::launch<cuda::multiplyByRows<Absolute, Value, Real, Use, Finish>>(exec, std::int64_t{a.rows} * a.lanes,
                                                                                   pass, a, x, use, finish);
        return;
    }
#endif
    if (haltedOnHost(exec))
        return;
    const std::int64_t rows = a.rowCost > 64 ? sliceRows : host::chunkItems / 2;
    const auto chunkSum = [&](std::int64_t chunk) {
        const auto begin = static_cast<Index>(chunk * rows);
        const auto end = static_cast<Index>(std::min<std::int64_t>(a.rows, begin + rows));
        Real product[host::chunkItems / 2];
        host::multiplyRows(a, x, begin, end, Absolute, product);
        return host::sweepVectorised(begin, end, UseProduct<Real, Use>{product, begin, use});
    };
    host::reduceChunks(divideUp(a.rows, rows), a.rows * a.rowCost, chunkSum, finish);
}

template <class Real, class Use, class Finish = NoFinish>
void multiply(const Operator<Real>& a, const Real* x, const Use& use, const Finish& finish = {}) {
    multiply(a.executor(), a.view(), x, use, finish);
}

/// The plain product's `use`.
template <class Real>
struct StoreIn {
    Real* y;
    RESIDUA_HD void operator()(Index row, Real product) const { y[row] = product; }
};

} // namespace residua
