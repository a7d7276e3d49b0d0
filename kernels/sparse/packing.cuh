#pragma once

// The loop bodies that turn compressed rows into the layouts of operator.hpp. All keep the order of a row's entries.

#include "kernels/exec/sums.hpp"
#include "kernels/sparse/operator.hpp"

#include <limits>

namespace residua::packing {

/// Merges the rows of a slice by offset. Returns the number of its diagonals, or `most` + 1 on giving up.
template <class Real>
struct ListDiagonals {
    CsrView a;
    bool oneValueEach; ///< entries that differ then make diagonals of their own
    int most;
    Diagonal<Real>* diagonals = nullptr; ///< `most` for each slice, zeroed; null to count only
    Real* values = nullptr;

    RESIDUA_HD Largest<int> operator()(Index slice) const {
        constexpr Index ended = std::numeric_limits<Index>::max();
        const Index first = slice * sliceRows;
        const int lanes = a.rows - first < sliceRows ? a.rows - first : sliceRows;
        Index next[sliceRows] = {}, offset[sliceRows] = {};
        const auto moveTo = [&](int lane, Index k) {
            next[lane] = k;
            offset[lane] = k < a.start[first + lane + 1] ? a.columns[k] - (first + lane) : ended;
        };
        for (int lane = 0; lane < lanes; ++lane)
            moveTo(lane, a.start[first + lane]);

        for (int count = 0;; ++count) {
            int leader = 0;
            for (int lane = 1; lane < lanes; ++lane)
                leader = offset[lane] < offset[leader] ? lane : leader;
            if (offset[leader] == ended || count == most)
                return {offset[leader] == ended ? count : most + 1};
            const std::int64_t position = std::int64_t{slice} * most + count;
            Diagonal<Real> diagonal{offset[leader], 0, static_cast<Real>(a.values[next[leader]])};
            for (int lane = leader; lane < lanes; ++lane) {
                if (offset[lane] != diagonal.offset ||
                    (oneValueEach && static_cast<Real>(a.values[next[lane]]) != diagonal.value))
                    continue;
                diagonal.rows |= 1U << lane;
                if (values != nullptr)
                    values[position * sliceRows + lane] = static_cast<Real>(a.values[next[lane]]);
                moveTo(lane, next[lane] + 1);
            }
            if (diagonals != nullptr)
                diagonals[position] = diagonal;
        }
    }
};

/// Calls the body for every so many items only.
template <class Body>
struct Sampled {
    static constexpr Index stride = 61;
    Body body;
    RESIDUA_HD auto operator()(Index k) const { return body(k * stride); }
};

/// A matrix's rows, cut into runs of neighbouring columns.
struct Runs {
    CsrView a;
    Index cols;
    int length;

    RESIDUA_HD Index inside(Index column) const { return column < cols - length ? column : cols - length; }
    /// The entry after the run that begins with entry k.
    RESIDUA_HD Index after(Index row, Index k) const {
        const Index past = inside(a.columns[k]) + length;
        for (++k; k < a.start[row + 1] && a.columns[k] > a.columns[k - 1] && a.columns[k] < past;)
            ++k;
        return k;
    }
};

struct RunTotals {
    std::int64_t runs = 0;
    Largest<std::int64_t> reach; ///< how far any column lies from its row

    RESIDUA_HD RunTotals& operator+=(const RunTotals& other) {
        runs += other.runs;
        reach += other.reach;
        return *this;
    }
};

struct CountRuns {
    Runs runs;
    Index* counts;

    RESIDUA_HD RunTotals operator()(Index row) const {
        const Index begin = runs.a.start[row], end = runs.a.start[row + 1];
        Index count = 0, reach = 0;
#pragma omp simd reduction(max : reach)
        for (Index k = begin; k < end; ++k) {
            const Index distance = abs(runs.a.columns[k] - row);
            reach = distance > reach ? distance : reach;
        }
        for (Index k = begin; k < end && runs.length > 1; k = runs.after(row, k))
            ++count;
        counts[row] = runs.length > 1 ? count : end - begin;
        return {counts[row], {reach}};
    }
};

/// Sorts each window's rows, longest first, by counting those that go before.
struct PlaceRow {
    const Index* counts;
    Index rows;
    std::uint8_t* order;

    RESIDUA_HD void operator()(Index row) const {
        const Index first = row / windowRows * windowRows, own = row - first;
        const Index size = rows - first < windowRows ? rows - first : windowRows;
        const Index length = row < rows ? counts[row] : 0;
        const Index* window = counts + first;
        Index before = 0;
#pragma omp simd reduction(+ : before)
        for (Index other = 0; other < size; ++other)
            before += static_cast<Index>(window[other] + static_cast<Index>(other < own) > length);
        order[row < rows ? first + before : row] = static_cast<std::uint8_t>(own);
    }
};

template <class Real>
struct MeasureSlice {
    OperatorView<Real> to;
    const Index* counts;
    Index* widths;

    RESIDUA_HD void operator()(Index slice) const {
        Largest<Index> width;
        for (Index place = slice * sliceRows; place < to.rows && place - slice * sliceRows < sliceRows; ++place)
            width += {counts[to.rowAt(place)]};
        widths[slice] = width.value;
    }
};

template <class Real>
struct FillSlicedRow {
    Runs runs;
    OperatorView<Real> to;
    Index* columns;
    std::int16_t* offsets;
    Real* values;

    RESIDUA_HD void operator()(Index place) const {
        const CsrView& a = runs.a;
        const Index slice = place / sliceRows, lane = place % sliceRows, row = to.rowAt(place);
        const Index end = row < a.rows ? a.start[row + 1] : 0;
        // Padding repeats the last column, whose element of the vector is in the cache already.
        Index column = runs.inside(place), k = row < a.rows ? a.start[row] : 0;
        for (std::int64_t group = to.start[slice]; group < to.start[slice + 1]; ++group) {
            if (k < end)
                column = runs.inside(a.columns[k]);
            if (runs.length == 1) {
                values[group * sliceRows + lane] = k < end ? static_cast<Real>(a.values[k++]) : 0;
            } else {
                const Index past = k < end ? runs.after(row, k) : k;
                for (int step = 0; step < longRun; ++step) {
                    const bool present = k < past && a.columns[k] == column + step;
                    values[(group * longRun + step) * sliceRows + lane] =
                        present ? static_cast<Real>(a.values[k++]) : 0;
                }
            }
            if (offsets != nullptr)
                offsets[group * sliceRows + lane] = static_cast<std::int16_t>(column - place);
            else
                columns[group * sliceRows + lane] = column;
        }
    }
};

} // namespace residua::packing
