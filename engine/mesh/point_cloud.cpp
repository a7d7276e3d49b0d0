#include "engine/mesh/point_cloud.hpp"

#include "engine/mesh/geometry.hpp"

#include <algorithm>
#include <numeric>

namespace residua::fem {

Mesh pointCloudOn(const Mesh& whole, std::span<const Index> nodes) {
    Mesh cloud;
    cloud.dim = 1;
    cloud.points = whole.points;
    cloud.nodeIds = whole.nodeIds;
    for (const Index node : nodes)
        cloud.cells.add(CellType::line, std::array{node, node});
    return cloud;
}

bool isPointCloud(const Mesh& mesh) {
    if (mesh.dim != 1)
        return false;
    for (Index cell = 0; cell < mesh.cells.size(); ++cell)
        if (mesh.cells[cell].front() != mesh.cells[cell].back())
            return false;
    return true;
}

struct PointFinder::Search {
    const Point& to;
    const std::vector<bool>& excluded;
    double squared; ///< the distance that is still of interest
    Index best = none;
};

PointFinder::PointFinder(std::span<const Point> points) : points_(points), order_(points.size()), axes_(points.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    arrange(0, static_cast<Index>(points.size()));
}

void PointFinder::arrange(Index begin, Index end) {
    if (end - begin < 2)
        return;
    Point low = points_[order_[begin]], high = low;
    for (Index k = begin; k < end; ++k)
        for (int axis = 0; axis < 3; ++axis) {
            low[axis] = std::min(low[axis], points_[order_[k]][axis]);
            high[axis] = std::max(high[axis], points_[order_[k]][axis]);
        }
    const int widest = std::ranges::max({0, 1, 2}, {}, [&](int axis) { return high[axis] - low[axis]; });
    const Index middle = std::midpoint(begin, end - 1);
    std::nth_element(order_.begin() + begin, order_.begin() + middle, order_.begin() + end,
                     [&](Index a, Index b) { return points_[a][widest] < points_[b][widest]; });
    axes_[middle] = static_cast<std::uint8_t>(widest);
    arrange(begin, middle);
    arrange(middle + 1, end);
}

void PointFinder::visit(Index begin, Index end, Search& search) const {
    if (begin == end)
        return;
    const Index middle = std::midpoint(begin, end - 1), point = order_[middle];
    const Point offset = search.to - points_[point];
    if (const double squared = dot(offset, offset);
        (squared < search.squared || (squared == search.squared && (search.best == none || point < search.best))) &&
        (search.excluded.empty() || !search.excluded[point])) {
        search.best = point;
        search.squared = squared;
    }
    const double across = offset[axes_[middle]];
    const bool isBelow = across < 0;
    visit(isBelow ? begin : middle + 1, isBelow ? middle : end, search);
    if (across * across <= search.squared)
        visit(isBelow ? middle + 1 : begin, isBelow ? end : middle, search);
}

Index PointFinder::nearest(const Point& to, double within, const std::vector<bool>& excluded) const {
    Search search{to, excluded, within * within};
    visit(0, static_cast<Index>(order_.size()), search);
    return search.best;
}

double spacingOf(std::span<const Point> points) {
    constexpr std::size_t samples = 500;
    const PointFinder finder(points);
    std::vector<bool> itself(points.size());
    std::vector<double> distances;
    for (std::size_t k = 0; k < points.size() && points.size() > 1; k += 1 + points.size() / samples) {
        itself[k] = true;
        distances.push_back(length(points[finder.nearest(points[k], HUGE_VAL, itself)] - points[k]));
        itself[k] = false;
    }
    std::ranges::sort(distances);
    return distances.empty() ? 0 : distances[distances.size() / 2];
}

} // namespace residua::fem
