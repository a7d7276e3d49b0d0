#include "engine/io/meshes/coincident_points.hpp"

#include "engine/mesh/geometry.hpp"

#include <algorithm>
#include <memory_resource>
#include <optional>
#include <unordered_map>

namespace residua {
namespace {

using namespace fem; // for the arithmetic of points

/// Points by the cube of a lattice that they lie in.
class PointLattice {
public:
    PointLattice(std::span<const Point> points, double tolerance) : points_(points), tolerance_(tolerance) {}

    void add(Index point) { inCube_.emplace(cubeOf(points_[point]), point); }

    std::optional<Index> findNear(const Point& point) const {
        const Point reach{tolerance_, tolerance_, tolerance_};
        const Point low = cubeOf(point - reach), high = cubeOf(point + reach);
        for (int corner = 0; corner < 8; ++corner) {
            Point cube = low;
            bool isNew = true;
            for (int axis = 0; axis < 3; ++axis)
                if ((corner >> axis & 1) != 0) {
                    cube[axis] = high[axis];
                    isNew = isNew && high[axis] != low[axis];
                }
            if (!isNew)
                continue;
            for (auto [other, end] = inCube_.equal_range(cube); other != end; ++other)
                if (length(points_[other->second] - point) <= tolerance_)
                    return other->second;
        }
        return std::nullopt;
    }

private:
    /// The cubes are much wider than the tolerance, so that most searches look into one.
    Point cubeOf(Point point) const {
        for (double& x : point)
            x = std::round(x / (16 * tolerance_));
        return point;
    }

    std::span<const Point> points_;
    double tolerance_;
    std::pmr::monotonic_buffer_resource arena_;
    std::pmr::unordered_multimap<Point, Index, PointHash> inCube_{&arena_};
};

} // namespace

std::vector<Index> originalsOf(std::span<const Point> points, double tolerance, TaskControl& control) {
    PointLattice lattice(points, tolerance);
    std::vector<Index> originals(points.size());
    for (Index point = 0; point < std::ssize(points); ++point) {
        if (point % (1 << 16) == 0)
            control.report("Joining the cells", static_cast<double>(point) / static_cast<double>(points.size()));
        originals[point] = point;
        if (!std::ranges::all_of(points[point], [](double x) { return std::isfinite(x); }))
            continue;
        if (const auto earlier = lattice.findNear(points[point]))
            originals[point] = *earlier;
        else
            lattice.add(point);
    }
    return originals;
}

} // namespace residua
