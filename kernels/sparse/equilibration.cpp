#include "kernels/sparse/equilibration.hpp"

#include "kernels/sparse/unit_blocks.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace residua {
namespace {

using Exponents = std::vector<int>;

/// The binary exponent of the largest scaled entry in each row and column; 0 in one that is empty.
Equilibration largestEntries(const Matrix& a, const Equilibration& by, TaskControl& control) {
    constexpr int empty = std::numeric_limits<int>::min();
    Equilibration largest{Exponents(a.rows, empty), Exponents(a.rows, empty)};
    for (Index row = 0; row < a.rows; ++row) {
        if (row % 16384 == 0)
            control.report("Scaling", -1);
        a.forEachInRow(row, [&](Index column, double value) {
            const int size = std::ilogb(value) + by.rows[row] + by.columns[column];
            largest.rows[row] = std::max(largest.rows[row], size);
            largest.columns[column] = std::max(largest.columns[column], size);
        });
    }
    std::ranges::replace(largest.rows, empty, 0);
    std::ranges::replace(largest.columns, empty, 0);
    return largest;
}

/// Takes so many halves of each size off its exponent, rounding down. False if that changes nothing.
bool divide(Exponents& exponents, const Exponents& sizes, int halves) {
    bool changed = false;
    for (std::size_t k = 0; k < sizes.size(); ++k) {
        const int step = (sizes[k] * halves) >> 1;
        exponents[k] -= step;
        changed |= step != 0;
    }
    return changed;
}

/// Ruiz's iteration (2001), from the scaling to a unit diagonal, at which a definite matrix stays.
Equilibration scaleAlike(const Matrix& a, const Exponents& diagonal, TaskControl& control) {
    constexpr int mostSweeps = 12;
    Exponents both(a.rows);
    divide(both, diagonal, 1);
    for (int sweep = 0; sweep < mostSweeps; ++sweep)
        if (!divide(both, largestEntries(a, {both, both}, control).rows, 1))
            break;
    return {both, both};
}

/// Rows, then columns. The units may differ by rows, by columns or by both, so the columns start from none, half and
/// all of the diagonal and from their blocks' units in turn, and the largest diagonal wins.
Equilibration scaleApart(const Matrix& a, const Exponents& diagonal, TaskControl& control) {
    std::vector<Exponents> starts(3, Exponents(a.rows));
    for (int halves = 1; halves <= 2; ++halves)
        divide(starts[halves], diagonal, halves);
    starts.push_back(unitExponents(a));
    Equilibration best;
    std::int64_t bestSum = std::numeric_limits<std::int64_t>::min();
    for (Exponents& columns : starts) {
        Equilibration trial{Exponents(a.rows), std::move(columns)};
        divide(trial.rows, largestEntries(a, trial, control).rows, 2);
        divide(trial.columns, largestEntries(a, trial, control).columns, 2);
        std::int64_t sum = 0;
        for (Index row = 0; row < a.rows; ++row)
            sum += trial.rows[row] + trial.columns[row];
        if (sum > bestSum) {
            bestSum = sum;
            best = std::move(trial);
        }
    }
    return best;
}

void limitSpan(Exponents& exponents) {
    constexpr int reach = 225;
    const auto [least, greatest] = std::ranges::minmax(exponents);
    const int middle = (least + greatest) / 2;
    for (int& exponent : exponents)
        exponent = std::clamp(exponent, middle - reach, middle + reach);
}

} // namespace

Equilibration equilibrate(const Matrix& matrix, bool symmetric, TaskControl& control) {
    Exponents diagonal = largestEntries(matrix, {Exponents(matrix.rows), Exponents(matrix.rows)}, control).rows;
    for (Index row = 0; row < matrix.rows; ++row)
        if (const double value = matrix.at(row, row); value != 0)
            diagonal[row] = std::ilogb(value);
    Equilibration result = symmetric ? scaleAlike(matrix, diagonal, control) : scaleApart(matrix, diagonal, control);
    limitSpan(result.rows);
    limitSpan(result.columns);
    return result;
}

} // namespace residua
