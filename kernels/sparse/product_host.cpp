#include "kernels/exec/cache_line.hpp"
#include "kernels/sparse/operator.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace residua::host {
namespace {

template <class Real>
using Four [[gnu::vector_size(4 * sizeof(Real))]] = Real;

constexpr unsigned allFour = 0b1111;

/// Reads the places whose bits are set in `present`, and takes zeros for the others.
template <class Real>
void loadFour(Four<Real>& to, const Real* from, std::int64_t first, unsigned present = allFour) {
    const auto at = [&](int k) { return (present >> k & 1) != 0 ? from[first + k] : 0; };
    if (present == allFour)
        std::memcpy(&to, from + first, sizeof to);
    else
        to = Four<Real>{at(0), at(1), at(2), at(3)};
}

/// Reads columns in pairs: within the cache, the number of loads limits a product.
template <class Column>
std::int64_t columnAt(const Column* columns, int lane) {
    static_assert(std::endian::native == std::endian::little);
    std::conditional_t<sizeof(Column) == sizeof(std::int16_t), std::int32_t, std::int64_t> pair = 0;
    std::memcpy(&pair, columns + (lane & ~1), sizeof pair);
    return lane % 2 == 0 ? static_cast<Column>(pair) : std::int64_t{pair} >> 8 * sizeof(Column);
}

/// A sum for each row of a slice. The vectors are spelt out, to keep them in registers.
template <bool Absolute, class Real>
class SliceSums {
public:
    void add(int lane, const Four<Real>& terms) {
        if constexpr (Absolute)
            sums_[lane / 4] += terms < 0 ? -terms : terms;
        else
            sums_[lane / 4] += terms;
    }

    void storeIn(Real* out) const {
#pragma GCC unroll 8
        for (int lane = 0; lane < sliceRows; lane += 4) {
            const Four<Real> four = sums_[lane / 4];
            std::memcpy(out + lane, &four, sizeof four);
        }
    }

    /// For the slice that begins at place `first`, where `out` begins at row `begin`.
    void storeIn(Real* out, Index begin, Index first, const std::uint8_t* order) const {
        if (order == nullptr)
            return storeIn(out + (first - begin));
        Real byPlace[sliceRows];
        storeIn(byPlace);
        Real* window = out + (first - first % windowRows - begin);
#pragma GCC unroll 32
        for (int lane = 0; lane < sliceRows; ++lane)
            window[order[first + lane]] = byPlace[lane];
    }

private:
    Four<Real> sums_[sliceRows / 4] = {};
};

/// A whole slice at a time: one straight run through memory, which is twice as fast as several strided ones.
/// Gather instructions would gain a little on some processors and lose much on others.
template <bool Absolute, int Run, class Real, class Column>
void multiplySlices(const OperatorView<Real>& a, const Column* columns, const Real* x, Index begin, Index end,
                    Real* out) {
    constexpr bool relative = std::is_same_v<Column, std::int16_t>;
    constexpr int ahead = 512;
    for (Index slice = begin / sliceRows; slice < divideUp(end, sliceRows); ++slice) {
        const Index first = slice * sliceRows;
        const Real* origin = relative ? x + first : x;
        SliceSums<Absolute, Real> sums;
        for (std::int64_t group = a.start[slice]; group < a.start[slice + 1]; ++group) {
            const Column* column = columns + group * sliceRows;
            const Real* values = a.values + group * Run * sliceRows;
#pragma GCC unroll 12
            for (std::size_t k = 0; k < std::size_t{Run} * sliceRows; k += inCacheLine<Real>)
                __builtin_prefetch(values + k + ahead, 0, intoSecondLevel);
            for (std::size_t k = 0; k < sliceRows; k += inCacheLine<Column>)
                __builtin_prefetch(column + k + ahead, 0, intoSecondLevel);
#pragma GCC unroll 8
            for (int lane = 0; lane < sliceRows; lane += 4) {
                const auto of = [&](int k) { return origin + columnAt(column, lane + k) + (relative ? lane + k : 0); };
#pragma GCC unroll 3
                for (int step = 0; step < Run; ++step) {
                    Four<Real> entries;
                    loadFour<Real>(entries, values, step * sliceRows + lane);
                    sums.add(lane, entries * Four<Real>{of(0)[step], of(1)[step], of(2)[step], of(3)[step]});
                }
            }
        }
        sums.storeIn(out, begin, first, a.order);
    }
}

template <bool Absolute, class Real, class Column>
void multiplyRuns(const OperatorView<Real>& a, const Column* columns, const Real* x, Index begin, Index end,
                  Real* out) {
    a.run == 1 ? multiplySlices<Absolute, 1>(a, columns, x, begin, end, out)
               : multiplySlices<Absolute, longRun>(a, columns, x, begin, end, out);
}

/// The same sums from compressed rows. A loop over one row would round otherwise: the compiler fuses the
/// multiplications and additions of these vectors, and not those of a single chain.
template <bool Absolute, class Real>
void multiplySlicesInPlace(const OperatorView<Real>& a, const Real* x, Index begin, Index end, Real* out) {
    for (Index slice = begin / sliceRows; slice < divideUp(end, sliceRows); ++slice) {
        const Index first = slice * sliceRows;
        Index start[sliceRows] = {}, length[sliceRows] = {};
        for (int lane = 0; lane < std::min(sliceRows, a.rows - first); ++lane) {
            const Index row = a.rowAt(first + lane);
            start[lane] = a.start[row] - a.firstEntry;
            length[lane] = a.start[row + 1] - a.start[row];
        }
        SliceSums<Absolute, Real> sums;
        for (Index k = 0, longest = std::ranges::max(length); k < longest; ++k) {
            Real entries[sliceRows], elements[sliceRows];
            for (int lane = 0; lane < sliceRows; ++lane) {
                entries[lane] = k < length[lane] ? a.values[start[lane] + k] : 0;
                elements[lane] = k < length[lane] ? x[a.columns[start[lane] + k]] : 0;
            }
#pragma GCC unroll 8
            for (int lane = 0; lane < sliceRows; lane += 4) {
                Four<Real> left, right;
                loadFour<Real>(left, entries, lane);
                loadFour<Real>(right, elements, lane);
                sums.add(lane, left * right);
            }
        }
        sums.storeIn(out, begin, first, a.order);
    }
}

/// Only the rows that a diagonal has are read: the others' elements may lie outside x, or be written meanwhile.
template <bool Absolute, bool OneValueEach, class Real>
void multiplyDiagonals(const OperatorView<Real>& a, const Real* x, Index begin, Index end, Real* out) {
    for (Index slice = begin / sliceRows; slice < divideUp(end, sliceRows); ++slice) {
        const Index first = slice * sliceRows;
        SliceSums<Absolute, Real> sums;
        for (std::int64_t k = std::int64_t{slice} * a.width, last = k + a.width; k < last; ++k) {
            const Diagonal<Real> diagonal = a.diagonals[k];
            const std::int64_t origin = std::int64_t{first} + diagonal.offset;
            const auto addFour = [&](int lane, unsigned present) {
                Four<Real> entries{diagonal.value, diagonal.value, diagonal.value, diagonal.value}, elements;
                if constexpr (!OneValueEach)
                    loadFour<Real>(entries, a.values, k * sliceRows + lane, present);
                loadFour<Real>(elements, x, origin + lane, present);
                sums.add(lane, entries * elements);
            };
            if (diagonal.rows == ~0U) {
#pragma GCC unroll 8
                for (int lane = 0; lane < sliceRows; lane += 4)
                    addFour(lane, allFour);
            } else {
#pragma GCC unroll 8
                for (int lane = 0; lane < sliceRows; lane += 4)
                    if (const unsigned present = diagonal.rows >> lane & allFour; present != 0)
                        addFour(lane, present);
            }
        }
        sums.storeIn(out + (first - begin));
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
    if (a.layout == Layout::constantDiagonals) {
        multiplyDiagonals<Absolute, true>(a, x, begin, end, out);
    } else if (a.layout == Layout::diagonals) {
        multiplyDiagonals<Absolute, false>(a, x, begin, end, out);
    } else if (a.layout == Layout::sliced && a.offsets != nullptr) {
        multiplyRuns<Absolute>(a, a.offsets, x, begin, end, out);
    } else if (a.layout == Layout::sliced) {
        multiplyRuns<Absolute>(a, a.columns, x, begin, end, out);
    } else if (a.layout == Layout::slicedInPlace) {
        multiplySlicesInPlace<Absolute>(a, x, begin, end, out);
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

template <bool Absolute, class Real>
RESIDUA_SIMD void multiplyVectorised(const OperatorView<Real> a, const Real* x, Index begin, Index end, Real* out) {
    multiplyLayout<Absolute>(a, x, begin, end, out);
}

} // namespace

void multiplyRows(const OperatorView<double>& a, const double* x, Index begin, Index end, bool absolute, double* out) {
    absolute ? multiplyVectorised<true>(a, x, begin, end, out) : multiplyVectorised<false>(a, x, begin, end, out);
}

void multiplyRows(const OperatorView<float>& a, const float* x, Index begin, Index end, bool absolute, float* out) {
    absolute ? multiplyVectorised<true>(a, x, begin, end, out) : multiplyVectorised<false>(a, x, begin, end, out);
}

} // namespace residua::host
