#include "kernels/sparse/operator.hpp"

#include <algorithm>
#include <cmath>

namespace residua::host {
namespace {

template <bool Absolute, class Real>
Real term(Real entry, Real x) {
    return Absolute ? std::abs(entry * x) : entry * x;
}

/// Eight rows at a time, whose sums are independent and stay in registers.
template <bool Absolute, class Real, class Column>
void multiplySlices(const OperatorView<Real>& a, const Column* columns, const Real* x, Index begin, Index end,
                    Real* out) {
    constexpr int together = 8;
    constexpr bool relative = std::is_same_v<Column, std::int16_t>;
    constexpr int prefetchAhead = 16 * sliceRows;
    for (Index row = begin; row < end; row += together) {
        const Index slice = row / sliceRows;
        const std::int64_t last = std::int64_t{a.start[slice + 1]} * sliceRows;
        const Real* origin = relative ? x + row : x;
        Real sums[together] = {};
        for (auto k = std::int64_t{a.start[slice]} * sliceRows + row % sliceRows; k < last; k += sliceRows) {
            // The hardware does not see that these strides add up to a straight run through memory.
            __builtin_prefetch(a.values + k + prefetchAhead);
            __builtin_prefetch(columns + k + prefetchAhead);
#pragma GCC unroll 8
            for (int lane = 0; lane < together; ++lane)
                sums[lane] +=
                    term<Absolute>(a.values[k + lane], origin[std::int64_t{columns[k + lane]} + (relative ? lane : 0)]);
        }
        std::copy_n(sums, together, out + (row - begin));
    }
}

template <bool Absolute, class Real>
Real denseRow(const Real* entries, const Real* x, Index length) {
    constexpr int lanes = 16;
    Real sums[lanes] = {};
    Index k = 0;
    for (; length - k >= lanes; k += lanes) {
#pragma GCC unroll 16
        for (int lane = 0; lane < lanes; ++lane)
            sums[lane] += term<Absolute>(entries[k + lane], x[k + lane]);
    }
    Real sum = 0;
    for (; k < length; ++k)
        sum += term<Absolute>(entries[k], x[k]);
    for (const Real part : sums)
        sum += part;
    return sum;
}

template <bool Absolute, class Real>
void multiplyLayout(const OperatorView<Real>& a, const Real* x, Index begin, Index end, Real* out) {
    if (a.sliced && a.offsets != nullptr) {
        multiplySlices<Absolute>(a, a.offsets, x, begin, end, out);
    } else if (a.sliced) {
        multiplySlices<Absolute>(a, a.columns, x, begin, end, out);
    } else if (a.start == nullptr) {
        for (Index row = begin; row < end; ++row)
            out[row - begin] = denseRow<Absolute>(a.values + a.rowBegin(row), x, a.cols);
    } else {
        for (Index row = begin; row < end; ++row) {
            Real sum = 0;
            for (auto k = a.rowBegin(row), last = a.rowBegin(row + 1); k < last; ++k)
                sum += term<Absolute>(a.values[k], x[a.columns[k] - a.firstColumn]);
            out[row - begin] = sum;
        }
    }
}

template <class Real>
RESIDUA_SIMD void multiplyVectorised(const OperatorView<Real> a, const Real* x, Index begin, Index end, Real* out) {
    multiplyLayout<false>(a, x, begin, end, out);
}

} // namespace

void multiplyRows(const OperatorView<double>& a, const double* x, Index begin, Index end, bool absolute, double* out) {
    absolute ? multiplyLayout<true>(a, x, begin, end, out) : multiplyVectorised(a, x, begin, end, out);
}

void multiplyRows(const OperatorView<float>& a, const float* x, Index begin, Index end, bool absolute, float* out) {
    absolute ? multiplyLayout<true>(a, x, begin, end, out) : multiplyVectorised(a, x, begin, end, out);
}

} // namespace residua::host
