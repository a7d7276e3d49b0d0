#include "app/views/field/first_cut.hpp"

#include "engine/mesh/geometry.hpp"

#include <algorithm>
#include <cmath>

namespace residua {

using namespace fem; // for the arithmetic of points

namespace {

/// The middles of at most so many cells or pieces, taken from all over their list.
template <class Pieces>
std::vector<Point> sampledMiddles(const Pieces& pieces, std::span<const Point> points, Index most) {
    constexpr std::int64_t prime = 2'654'435'761;
    std::vector<Point> middles(std::min(pieces.size(), most));
    for (std::int64_t k = 0; k < std::ssize(middles); ++k) {
        const std::span<const Index> corners = pieces[static_cast<Index>(k * prime % pieces.size())];
        for (const Index corner : corners)
            middles[k] = middles[k] + 1.0 / static_cast<double>(corners.size()) * points[corner];
    }
    return middles;
}

struct DeepPlace {
    Point at{};
    double squaredDepth = 0;
};

DeepPlace farthestFromSkin(std::span<const Point> places, std::span<const Point> skin) {
    DeepPlace deepest;
    for (const Point& place : places) {
        double nearest = HUGE_VAL;
        for (auto point = skin.begin(); point != skin.end() && nearest > deepest.squaredDepth; ++point)
            nearest = std::min(nearest, dot(*point - place, *point - place));
        if (nearest > deepest.squaredDepth)
            deepest = {place, nearest};
    }
    return deepest;
}

/// Of the three planes through a point.
std::pair<Cut, Surface> largestSection(const Mesh& solid, const Bounds& box, const Point& shares) {
    std::pair<Cut, Surface> best{Cut::across(1), {}};
    double largest = 0;
    for (const int axis : {1, 0, 2}) {
        Cut cut = Cut::across(axis);
        cut.share = shares[axis];
        Surface section = sectionOf(solid, cut, box);
        double area = 0;
        for (Index piece = 0; piece < section.size(); ++piece)
            area += std::abs(areaOf(section, piece)[axis]);
        if (area > 1.05 * largest) {
            largest = area;
            best = {cut, std::move(section)};
        }
    }
    return best;
}

} // namespace

Cut firstCutOf(const Mesh& solid, const Surface& skin, const Bounds& box) {
    constexpr Index mostInside = 4000, mostOnSkin = 20'000;
    const auto [middle, section] = largestSection(solid, box, {0.5, 0.5, 0.5});
    const std::vector<Point> outside = sampledMiddles(skin, skin.points, mostOnSkin);
    const DeepPlace ofBody = farthestFromSkin(sampledMiddles(solid.cells, solid.points, mostInside), outside);
    const DeepPlace ofSection = farthestFromSkin(sampledMiddles(section, section.points, mostInside), outside);
    // Such a field grows as the square of the depth.
    if (ofSection.squaredDepth >= 0.5 * ofBody.squaredDepth)
        return middle;
    Point shares;
    for (int axis = 0; axis < 3; ++axis)
        shares[axis] = (ofBody.at[axis] - box.low[axis]) / box.extent(axis);
    return largestSection(solid, box, shares).first;
}

} // namespace residua
