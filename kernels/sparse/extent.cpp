#include "kernels/sparse/extent.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace residua {
namespace {

/// How many unknowns lie within 0, 1, 2, ... edges of the seed, until they pass `enough` or there are no more.
std::vector<Index> ballsAround(const Matrix& matrix, Index seed, Index enough, std::vector<bool>& seen) {
    std::vector<Index> queue{seed}, balls;
    seen[seed] = true;
    for (std::size_t next = 0; next < queue.size();) {
        balls.push_back(static_cast<Index>(queue.size()));
        if (balls.back() >= enough)
            break;
        for (; std::cmp_less(next, balls.back()); ++next)
            for (Index k = matrix.rowStart[queue[next]]; k < matrix.rowStart[queue[next] + 1]; ++k)
                if (const Index other = matrix.columns[k]; !seen[other]) {
                    seen[other] = true;
                    queue.push_back(other);
                }
    }
    return balls;
}

} // namespace

Extent estimateExtent(const Matrix& matrix) {
    const auto rows = static_cast<double>(matrix.rows);
    if (matrix.isDense() || matrix.rows == 0)
        return {1, std::max(1.0, rows)};
    constexpr Index enough = 16'384, seeds = 16;
    std::vector<bool> seen(matrix.rows);
    std::vector<Index> balls{1};
    // A seed may be a fixed value's row, or lie in a small piece.
    for (Index k = 0; k < seeds && 4 * balls.back() < std::min(enough, matrix.rows); ++k)
        if (const auto seed = static_cast<Index>(hashToUnit(k) * rows); !seen[seed])
            if (auto found = ballsAround(matrix, seed, enough, seen); found.back() > balls.back())
                balls = std::move(found);
    const auto radius = static_cast<double>(balls.size());
    const double volume = balls.back();
    if (balls.back() < enough)
        return {radius, 1.5 * volume / radius};
    const std::size_t half = balls.size() / 2;
    const double dimension = std::clamp(
        std::log(volume / balls[half - 1]) / std::log((radius - 0.5) / (static_cast<double>(half) - 0.5)), 1.0, 8.0);
    const double length = 1.5 * radius * std::pow(rows / volume, 1 / dimension);
    return {length, rows / length};
}

} // namespace residua
