#include "kernels/solvers/direct/delayed_zeros.hpp"

#include "kernels/exec/cancel_scope.hpp"

#include <algorithm>
#include <cmath>

namespace residua {

std::vector<std::int64_t> withZerosDelayed(const Matrix& matrix, std::span<const double> diagonal,
                                           std::span<const std::int64_t> order) {
    constexpr double strongShare = 0.3;
    std::vector<Index> positionOf(matrix.rows);
    for (Index position = 0; const std::int64_t row : order)
        positionOf[row] = position++;

    // Each takes the earliest neighbour that no other has taken. One that finds none waits for them all.
    std::vector<bool> isTaken(matrix.rows);
    std::vector<std::pair<std::int64_t, Index>> keyed;
    for (const std::int64_t next : order) {
        const auto row = static_cast<Index>(next);
        checkCancelAt(row);
        if (diagonal[row] != 0) {
            keyed.emplace_back(2 * std::int64_t{positionOf[row]}, row);
            continue;
        }
        const auto fillFrom = [&](Index column, double value) {
            return diagonal[column] != 0 ? std::abs(value) / std::sqrt(std::abs(diagonal[column])) : 0;
        };
        double strongest = 0;
        Index earliest = matrix.rows, last = 0;
        matrix.forEachInRow(row, [&](Index column, double value) {
            strongest = std::max(strongest, fillFrom(column, value));
            last = std::max(last, positionOf[column]);
        });
        matrix.forEachInRow(row, [&](Index column, double value) {
            if (!isTaken[column] && fillFrom(column, value) > strongShare * strongest)
                earliest = std::min(earliest, positionOf[column]);
        });
        if (earliest < matrix.rows)
            isTaken[order[earliest]] = true;
        keyed.emplace_back(2 * std::int64_t{std::max(positionOf[row], std::min(earliest, last))} + 1, row);
    }
    std::ranges::sort(keyed);
    std::vector<std::int64_t> delayed(keyed.size());
    std::ranges::transform(keyed, delayed.begin(), [](const auto& entry) { return entry.second; });
    return delayed;
}

} // namespace residua
