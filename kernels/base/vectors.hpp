#pragma once

// Products and norms of host vectors, outside the solvers' loops.

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>

namespace residua {

inline double dotOf(std::span<const double> a, std::span<const double> b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// The 2-norm. It scales by the largest entry, so that the squares neither overflow nor vanish.
inline double normOf(std::span<const double> values) {
    double scale = std::numeric_limits<double>::min();
    for (const double value : values)
        scale = std::max(scale, std::abs(value));
    double sum = 0;
    for (const double value : values)
        sum += (value / scale) * (value / scale);
    return scale * std::sqrt(sum);
}

} // namespace residua
