#include "app/render/charts/chart.hpp"

#include <algorithm>
#include <cmath>

namespace residua {

std::vector<QPointF> thinned(std::span<const double> values, bool logarithmicX) {
    constexpr double stretches = 400;
    const double growth = std::pow(static_cast<double>(values.size()), 1 / stretches) - 1;
    std::vector<QPointF> points;
    const auto keep = [&](std::size_t k) {
        if (points.empty() || points.back().x() < k)
            points.emplace_back(k, values[k]);
    };
    for (std::size_t begin = 0; begin < values.size();) {
        const double length = logarithmicX ? begin * growth : values.size() / stretches;
        const std::size_t end =
            std::min(values.size(), begin + (begin == 0 ? 1 : static_cast<std::size_t>(length) + 1));
        const auto [least, most] = std::minmax_element(values.begin() + begin, values.begin() + end);
        keep(std::min(least, most) - values.begin());
        keep(std::max(least, most) - values.begin());
        begin = end;
    }
    if (!values.empty())
        keep(values.size() - 1);
    return points;
}

} // namespace residua
