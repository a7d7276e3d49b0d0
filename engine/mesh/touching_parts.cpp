#include "engine/mesh/touching_parts.hpp"

#include "engine/mesh/geometry.hpp"
#include "engine/mesh/measure.hpp"
#include "engine/mesh/topology.hpp"
#include "kernels/sparse/disjoint_sets.hpp"

#include <boost/geometry/geometries/adapted/std_array.hpp>
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>

#include <algorithm>

BOOST_GEOMETRY_REGISTER_STD_ARRAY_CS(boost::geometry::cs::cartesian)

namespace residua::fem {
namespace {

namespace geometry = boost::geometry;

using Box = geometry::model::box<Point>;
using PlacedNode = std::pair<Point, Index>;
using NodeTree = geometry::index::rtree<PlacedNode, geometry::index::linear<16>>;

constexpr std::string_view stage = "Looking for parts that touch";
/// A gap below this share of a facet's shortest edge is none.
constexpr double narrowestGap = 1e-3;

/// For each node, the lowest that cells connect it to.
std::vector<Index> partsOf(const Mesh& mesh, TaskControl& control) {
    DisjointSets parts(mesh.nodes());
    for (Index cell = 0; cell < mesh.cells.size(); ++cell) {
        if (cell % (1 << 18) == 0)
            control.report(stage, -1);
        for (const Index node : mesh.cells.nodesOf(cell).subspan(1))
            parts.join(mesh.cells[cell].front(), node);
    }
    return std::move(parts).labels();
}

NodeTree treeOf(const Mesh& mesh, const Cells& facets) {
    std::vector<bool> isListed(mesh.nodes());
    std::vector<PlacedNode> nodes;
    for (const Index node : facets.nodes)
        if (!isListed[node]) {
            isListed[node] = true;
            nodes.emplace_back(mesh.points[node], node);
        }
    return NodeTree(nodes);
}

double distanceToEdge(const Point& point, const Point& from, const Point& to) {
    const Point edge = to - from;
    const double share = dot(edge, edge) > 0 ? std::clamp(dot(point - from, edge) / dot(edge, edge), 0.0, 1.0) : 0;
    return length(point - from - share * edge);
}

/// An edge, a triangle or a quadrilateral, with the gap around it that counts as none.
class Patch {
public:
    Patch(const Mesh& mesh, std::span<const Index> corners) : points_(mesh.points), corners_(corners) {
        for (std::size_t k = 0; k < corners.size(); ++k)
            if (const double edge = length(at(k + 1) - at(k)); edge > 0)
                gap_ = gap_ > 0 ? std::min(gap_, narrowestGap * edge) : narrowestGap * edge;
    }

    Box box() const {
        Point low = at(0), high = at(0);
        for (const Index corner : corners_)
            for (int axis = 0; axis < 3; ++axis) {
                low[axis] = std::min(low[axis], points_[corner][axis] - gap_);
                high[axis] = std::max(high[axis], points_[corner][axis] + gap_);
            }
        return {low, high};
    }

    bool touches(const Point& point) const {
        for (std::size_t k = 0; k < corners_.size(); ++k)
            if (distanceToEdge(point, at(k), at(k + 1)) <= gap_ || touchesInside(point, at(k), at(k + 1), at(k + 2)))
                return true;
        return false;
    }

private:
    const Point& at(std::size_t corner) const { return points_[corners_[corner % corners_.size()]]; }

    bool touchesInside(const Point& point, const Point& a, const Point& b, const Point& c) const {
        const Point normal = unit(cross(b - a, c - a));
        const auto isLeftOf = [&](const Point& from, const Point& to) {
            return dot(normal, cross(to - from, point - from)) >= 0;
        };
        return length(normal) > 0 && std::abs(dot(normal, point - a)) <= gap_ && isLeftOf(a, b) && isLeftOf(b, c) &&
               isLeftOf(c, a);
    }

    std::span<const Point> points_;
    std::span<const Index> corners_;
    double gap_ = 0;
};

} // namespace

TouchingParts findTouchingParts(const Mesh& mesh, TaskControl& control) {
    const std::vector<Index> partOf = partsOf(mesh, control);
    if (std::ranges::max(partOf) == 0)
        return {};
    const Cells outer = outerFacets(mesh, control);
    const NodeTree tree = treeOf(mesh, outer);
    // The rim of a surface in space may meet another surface anywhere.
    const Cells& exposed = mesh.dim < spaceDimOf(mesh) ? mesh.cells : outer;

    std::vector<bool> nodeTouches(mesh.nodes()), partTouches(mesh.nodes());
    std::vector<PlacedNode> nearby;
    for (Index facet = 0; facet < exposed.size(); ++facet) {
        if (facet % (1 << 14) == 0)
            control.report(stage, static_cast<double>(facet) / exposed.size());
        const Patch patch(mesh, exposed[facet]);
        const Index part = partOf[exposed[facet].front()];
        nearby.clear();
        tree.query(geometry::index::intersects(patch.box()), std::back_inserter(nearby));
        for (const auto& [point, node] : nearby)
            if (partOf[node] != part && patch.touches(point))
                nodeTouches[node] = partTouches[partOf[node]] = partTouches[part] = true;
    }

    TouchingParts touching{static_cast<Index>(std::ranges::count(partTouches, true)), {}};
    for (Index node = 0; node < mesh.nodes(); ++node)
        if (nodeTouches[node])
            touching.nodes.push_back(node);
    return touching;
}

} // namespace residua::fem
