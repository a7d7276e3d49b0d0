#include "engine/mesh/faces.hpp"

#include "engine/mesh/geometry.hpp"
#include "engine/mesh/measure.hpp"
#include "engine/mesh/topology.hpp"

#include <algorithm>
#include <numbers>

namespace residua::fem {
namespace {

/// A chamfer of 45 degrees is sharp, and a hole with twelve sides is round.
constexpr double sharpAngle = 35 * std::numbers::pi / 180;

double distanceToSegment(const Point& p, const Point& a, const Point& b) {
    const Point along = unit(b - a);
    return length(p - a - std::clamp(dot(p - a, along), 0.0, length(b - a)) * along);
}

/// To a line, or to a convex polygon that is taken as plane.
double distanceToFacet(const Point& p, std::span<const Point> points, std::span<const Index> nodes) {
    const auto corner = [&](std::size_t k) { return points[nodes[k % nodes.size()]]; };
    const Point normal = unit(cross(corner(2) - corner(0), corner(3) - corner(1)));
    double toRim = std::numeric_limits<double>::infinity();
    bool liesOver = true;
    for (std::size_t k = 0; k < nodes.size(); ++k) {
        toRim = std::min(toRim, distanceToSegment(p, corner(k), corner(k + 1)));
        liesOver = liesOver && dot(cross(corner(k + 1) - corner(k), p - corner(k)), normal) > 0;
    }
    return liesOver ? std::abs(dot(p - centreOf(points, nodes), normal)) : toRim;
}

struct Nearest {
    Index facet = 0;
    double distance = std::numeric_limits<double>::infinity();
};

Nearest nearestFacet(const Point& p, std::span<const Point> points, const Cells& facets) {
    Nearest nearest;
    for (Index facet = 0; facet < facets.size(); ++facet)
        if (const double distance = distanceToFacet(p, points, facets[facet]); distance < nearest.distance)
            nearest = {facet, distance};
    return nearest;
}

Cells growFrom(Index seed, std::span<const Point> points, const Cells& facets) {
    const CellsAtNodes facetsAt(facets, static_cast<Index>(points.size()));
    std::vector<bool> reached(facets.size());
    reached[seed] = true;
    std::vector<Index> queue{seed};
    Cells face;
    for (std::size_t next = 0; next < queue.size(); ++next) {
        const Index facet = queue[next];
        face.add(facets.types[facet], facets[facet]);
        const Cells& hinges = facetsOf(facets.types[facet]);
        for (Index hinge = 0; hinge < hinges.size(); ++hinge) {
            Index a = facets[facet][hinges[hinge][0]], b = facets[facet][hinges[hinge][1]];
            if (facetsAt[a].size() > facetsAt[b].size())
                std::swap(a, b);
            for (const Index other : facetsAt[a])
                if (!reached[other] && std::ranges::count(facets[other], b) > 0 &&
                    meetSmoothly(points, facets[facet], facets[other], a, b)) {
                    reached[other] = true;
                    queue.push_back(other);
                }
        }
    }
    return face;
}

} // namespace

// The bend is measured between the ways into the two facets from their hinge, as files do not orient facets alike.
bool meetSmoothly(std::span<const Point> points, std::span<const Index> one, std::span<const Index> other, Index a,
                  Index b) {
    const Point axis = unit(points[b] - points[a]);
    const auto wayInto = [&](std::span<const Index> facet) {
        const Point way = centreOf(points, facet) - points[a];
        return unit(way - dot(way, axis) * axis);
    };
    return -dot(wayInto(one), wayInto(other)) > std::cos(sharpAngle);
}

Cells faceAt(const Mesh& mesh, const Cells& outer, const Point& point) {
    const Nearest rim = nearestFacet(point, mesh.points, outer);
    if (outer.size() == 0 || mesh.dim < spaceDimOf(mesh)) {
        const Nearest cell = nearestFacet(point, mesh.points, mesh.cells);
        const auto corners = mesh.cells[cell.facet];
        const double reach = length(centreOf(mesh.points, corners) - mesh.points[corners[0]]) / 2;
        if (rim.distance > cell.distance + reach)
            return growFrom(cell.facet, mesh.points, mesh.cells);
    }
    return growFrom(rim.facet, mesh.points, outer);
}

} // namespace residua::fem
