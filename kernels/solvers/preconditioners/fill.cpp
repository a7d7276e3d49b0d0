#include "kernels/solvers/preconditioners/fill.hpp"

#include "kernels/exec/backend.hpp"
#include "kernels/exec/cancel_scope.hpp"
#include "kernels/sparse/ordering.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <queue>
#include <stdexcept>
#include <utility>

namespace residua {

Matrix withFill(const Matrix& matrix, std::span<const Index> order, int levels) {
    constexpr int absent = std::numeric_limits<int>::max();
    constexpr std::size_t bytesAnEntry = 64; // here, and in the factors to come
    const std::size_t most = std::min<std::size_t>(std::numeric_limits<Index>::max(), freeHostBytes() / bytesAnEntry);
    const std::vector<Index> positionOf = positionsIn(order);
    struct Entry {
        Index position;
        int level;
    };
    // Each row's entries, by position. Those after the diagonal that can make more come first.
    std::vector<Entry> entries;
    std::vector<std::size_t> start{0}, endOfSources;
    std::vector<int> levelAt(matrix.rows, absent);
    std::vector<Index> found;
    std::priority_queue<Index, std::vector<Index>, std::greater<>> pivots;
    for (Index own = 0; own < matrix.rows; ++own) {
        const auto reach = [&](Index position, int level) {
            if (levelAt[position] == absent) {
                found.push_back(position);
                if (position < own)
                    pivots.push(position);
            }
            levelAt[position] = std::min(levelAt[position], level);
        };
        for (Index k = matrix.rowStart[order[own]]; k < matrix.rowStart[order[own] + 1]; ++k)
            reach(positionOf[matrix.columns[k]], 0);
        for (; !pivots.empty(); pivots.pop()) {
            checkCancel();
            const Index pivot = pivots.top();
            for (std::size_t k = start[pivot]; k < endOfSources[pivot] && levelAt[pivot] < levels; ++k)
                if (const int level = levelAt[pivot] + entries[k].level + 1; level <= levels)
                    reach(entries[k].position, level);
        }
        const auto rest = std::ranges::partition(found, [&](Index at) { return at > own && levelAt[at] < levels; });
        endOfSources.push_back(entries.size() + found.size() - rest.size());
        for (const Index position : found)
            entries.push_back({position, std::exchange(levelAt[position], absent)});
        found.clear();
        start.push_back(entries.size());
        if (entries.size() > most)
            throw std::length_error("The incomplete factors would not fit in memory with this much fill.");
    }

    Matrix filled{matrix.rows, matrix.cols};
    std::vector<double> dense(matrix.cols);
    for (Index row = 0; row < matrix.rows; ++row) {
        checkCancelAt(row);
        matrix.forEachInRow(row, [&](Index column, double value) { dense[column] = value; });
        for (std::size_t k = start[positionOf[row]]; k < start[positionOf[row] + 1]; ++k) {
            filled.columns.push_back(order[entries[k].position]);
            filled.values.push_back(std::exchange(dense[filled.columns.back()], 0));
        }
        filled.rowStart.push_back(static_cast<Index>(filled.columns.size()));
    }
    return filled;
}

Colouring wavesOf(const Matrix& matrix, std::span<const Index> order) {
    const std::vector<Index> positionOf = positionsIn(order);
    std::vector<Index> waveOf(matrix.rows);
    for (const Index row : order) {
        checkCancelAt(row);
        const std::span columns(matrix.columns.begin() + matrix.rowStart[row],
                                matrix.columns.begin() + matrix.rowStart[row + 1]);
        for (const Index other : columns)
            if (positionOf[other] < positionOf[row])
                waveOf[row] = std::max(waveOf[row], waveOf[other] + 1);
        for (const Index other : columns)
            if (positionOf[other] > positionOf[row])
                waveOf[other] = std::max(waveOf[other], waveOf[row] + 1);
    }
    Colouring waves{std::vector<Index>(matrix.rows), std::vector<RowRange>(std::ranges::max(waveOf) + 1)};
    for (const Index wave : waveOf)
        ++waves.colours[wave].count;
    for (Index first = 0; RowRange& wave : waves.colours)
        first += std::exchange(wave, {first, 0}).count;
    for (const Index row : order) {
        RowRange& wave = waves.colours[waveOf[row]];
        waves.order[wave.first + wave.count++] = row;
    }
    return waves;
}

} // namespace residua
