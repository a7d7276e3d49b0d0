#pragma once

// Matrix-vector products, merged with whatever the caller does with each row of the result.

#include "kernels/exec/loops.cuh"
#include "kernels/sparse/operator.hpp"
#ifdef __CUDACC__
#include "kernels/sparse/product_cuda.cuh"
#endif

namespace residua {

/// Calls use(row, its element of a product that is at hand from row `first` on).
template <class Real, class Use>
struct UseProduct {
    const Real* product;
    Index first;
    Use use;
    RESIDUA_HD auto operator()(Index row) const { return use(row, product[row - first]); }
};

namespace host {

template <bool Absolute, class Real, class Use>
auto chunksOfProduct(const OperatorView<Real>& a, const Real* x, const Use& use) {
    const std::int64_t rows = a.rowCost <= 64 ? chunkItems / 2 : a.order != nullptr ? windowRows : sliceRows;
    return Chunks{divideUp(a.rows, rows), a.rows * a.rowCost, [rows, x, &a, &use](std::int64_t chunk) {
                      const auto begin = static_cast<Index>(chunk * rows);
                      const auto end = static_cast<Index>(std::min<std::int64_t>(a.rows, begin + rows));
                      Real product[chunkItems / 2];
                      multiplyRows(a, x, begin, end, Absolute, product);
                      return sweepVectorised(begin, end, UseProduct<Real, Use>{product, begin, use});
                  }};
}

} // namespace host

/// Queues use(row, (A x)[row]) for each row, then finish(the sum of what they return) as reduce() does.
/// With Absolute the product is |A| |x|. `use` may write to x only where no other row reads it.
template <bool Absolute = false, Loads Way = Loads::texture, class Real, class Use, class Finish = NoFinish>
void multiply(Executor& exec, const OperatorView<Real>& a, const Real* x, const Use& use, const Finish& finish = {}) {
#ifdef __CUDACC__
    if (exec.onGpu()) {
        using Value = decltype(use(Index{}, Real{}));
        const auto pass = cuda::Pass::summing<Value>(exec);
        cuda::withLayout(a.layout, [&](auto kind) {
            cuda::launch<cuda::product<decltype(kind)::value, Absolute, Way, Value, Real, Use, Finish>>(
                exec, std::int64_t{a.rows} * a.lanes, pass, a, x, use, finish);
        });
        return;
    }
#endif
    if (haltedOnHost(exec))
        return;
    host::reduceChunks(host::chunksOfProduct<Absolute>(a, x, use), finish);
}

template <Loads Way = Loads::texture, class Real, class Use, class Finish = NoFinish>
void multiply(const Operator<Real>& a, const Real* x, const Use& use, const Finish& finish = {}) {
    multiply<false, Way>(a.executor(), a.view(), x, use, finish);
}

/// The plain product's `use`.
template <class Real>
struct StoreIn {
    Real* y;
    RESIDUA_HD void operator()(Index row, Real product) const { y[row] = product; }
};

} // namespace residua
