#include "engine/io/meshes/polygon.hpp"

#include "engine/mesh/geometry.hpp"

#include <algorithm>

namespace residua {
namespace {

using namespace fem;

/// Twice the triangle's area, along its normal.
Point areaVector(const Point& a, const Point& b, const Point& c) {
    return cross(b - a, c - a);
}

} // namespace

std::vector<std::array<Index, 3>> triangulate(std::span<const Index> corners, const std::vector<Point>& points) {
    Point normal{};
    for (std::size_t k = 2; k < corners.size(); ++k)
        normal = normal + areaVector(points[corners[0]], points[corners[k - 1]], points[corners[k]]);
    const auto turn = [&](Index a, Index b, Index c) {
        return dot(areaVector(points[a], points[b], points[c]), normal);
    };

    std::vector<Index> left(corners.begin(), corners.end());
    std::vector<std::array<Index, 3>> triangles;
    // A polygon that crosses itself may have no ear. After one fruitless round, any corner will do.
    for (std::size_t tip = 0, misses = 0; left.size() >= 3; tip = (tip + 1) % left.size()) {
        const Index a = left[(tip + left.size() - 1) % left.size()], b = left[tip], c = left[(tip + 1) % left.size()];
        const auto liesInside = [&](Index p) {
            return p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0;
        };
        const bool hasGivenUp = misses >= left.size();
        if (hasGivenUp || (turn(a, b, c) > 0 && std::ranges::none_of(left, liesInside))) {
            triangles.push_back({a, b, c});
            left.erase(left.begin() + static_cast<std::ptrdiff_t>(tip));
            misses = hasGivenUp ? misses : 0;
        } else {
            ++misses;
        }
    }
    return triangles;
}

} // namespace residua
