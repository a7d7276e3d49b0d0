#include "app/views/field/marks.hpp"

#include "engine/mesh/geometry.hpp"
#include "engine/mesh/measure.hpp"
#include "engine/mesh/point_cloud.hpp"

#include <algorithm>
#include <numbers>

namespace residua {
namespace {

using namespace fem;

/// Adds the side of a cone, or of a cylinder if the radii are equal.
void addTaper(Surface& surface, const Point& from, double fromRadius, const Point& to, double toRadius) {
    constexpr int sides = 12;
    const Point axis = unit(to - from);
    const Point across = unit(cross(axis, std::abs(axis[2]) < 0.9 ? Point{0, 0, 1} : Point{1, 0, 0}));
    const auto first = static_cast<Index>(surface.points.size());
    for (int side = 0; side < sides; ++side) {
        const double angle = 2 * std::numbers::pi * side / sides;
        const Point outward = std::cos(angle) * across + std::sin(angle) * cross(axis, across);
        surface.points.insert(surface.points.end(), {from + fromRadius * outward, to + toRadius * outward});
        const Index here = first + 2 * side, next = first + 2 * ((side + 1) % sides);
        surface.members.insert(surface.members.end(), {here, next, next + 1, here + 1});
        surface.start.push_back(static_cast<Index>(surface.members.size()));
        surface.cells.push_back(0);
    }
    surface.corners.resize(surface.points.size());
}

void addCone(Surface& surface, const Point& base, const Point& tip) {
    const double radius = 0.42 * length(tip - base);
    addTaper(surface, base, radius / 100, base + 0.01 * (tip - base), radius);
    addTaper(surface, base + 0.01 * (tip - base), radius, tip, radius / 100);
}

void addArrow(Surface& surface, const Point& tail, const Point& tip) {
    const Point neck = tail + 0.6 * (tip - tail);
    const double radius = 0.045 * length(tip - tail);
    addTaper(surface, tail, radius, neck, radius);
    addCone(surface, neck, tip);
}

/// Some of the facets, no two closer than `spacing`.
Cells spreadOut(const Mesh& mesh, const Cells& facets, double spacing) {
    constexpr Index most = 600;
    Cells chosen;
    std::vector<Point> centres;
    for (Index facet = 0; facet < facets.size() && chosen.size() < most; ++facet) {
        const Point centre = centreOf(mesh.points, facets[facet]);
        if (std::none_of(centres.rbegin(), centres.rend(),
                         [&](const Point& other) { return length(other - centre) < spacing; })) {
            centres.push_back(centre);
            chosen.add(facets.types[facet], facets[facet]);
        }
    }
    return chosen;
}

Point axisOf(Assignment::Component component) {
    Point axis{};
    axis[component] = 1;
    return axis;
}

/// A flux flows inwards, and a traction pulls outwards.
Point loadAt(const Assignment& load, const Point& value, const Point& normal, bool elastic) {
    if (!elastic)
        return -value[0] * normal;
    if (load.component == Assignment::all)
        return value;
    return value[0] * (load.component == Assignment::normal ? normal : axisOf(load.component));
}

/// A place for a glyph.
struct Anchor {
    Point at, normal;
    Point sampled; ///< where assembly has found the condition's formula finite
};

std::vector<Anchor> anchorsOn(const Places& places, const Cells& facets, double spacing) {
    const Mesh& mesh = places.mesh();
    const Sides chosen = places.sides(spreadOut(mesh, facets, spacing));
    std::vector<Anchor> anchors;
    for (Index facet = 0; facet < chosen.facets.size(); ++facet)
        if (const Element element(mesh.points, chosen.facets, facet); !element.samples().empty())
            anchors.push_back({centreOf(mesh.points, chosen.facets.nodesOf(facet)), places.outwardNormal(chosen, facet),
                               element.samples().front().position});
    return anchors;
}

/// A node's normal is the mean of those of the outer facets around it.
std::vector<Anchor> anchorsAt(const Places& places, std::span<const Index> nodes, double spacing) {
    const Mesh& mesh = places.mesh();
    const Cells chosen = spreadOut(mesh, pointCloudOn(mesh, nodes).cells, spacing);
    const Sides outer = places.sides(places.outer());
    const CellsAtNodes facetsAt(outer.facets, mesh.nodes());
    std::vector<Anchor> anchors;
    for (Index k = 0; k < chosen.size(); ++k) {
        const Index node = chosen[k].front();
        Point normal{};
        for (const Index facet : facetsAt[node])
            normal = normal + places.outwardNormal(outer, facet);
        anchors.push_back({mesh.points[node], normal == Point{} ? Point{0, -1, 0} : unit(normal), mesh.points[node]});
    }
    return anchors;
}

Surface glyphsOf(std::span<const Anchor> anchors, double size, int dim, const ProblemSetup& setup,
                 const PlacedValue& value) {
    const Assignment& condition = value.in(setup);
    const Formula formula(condition.value, condition.value);
    Surface glyphs;
    for (const auto& [at, normal, sampled] : anchors) {
        if (value.quantity->list == &ProblemSetup::fixes) {
            const Point way = condition.component == Assignment::all ? normal : axisOf(condition.component);
            addCone(glyphs, at + (dot(way, normal) < -1e-6 ? -size : size) * way, at);
            continue;
        }
        const Point load = value.quantity->list == &ProblemSetup::films
                               ? normal
                               : loadAt(condition, formula(sampled), normal, setup.physics == Physics::elasticity);
        const Point arrow = (dim == 3 ? 2.6 : 1.7) * size * unit(load);
        // The arrow stays outside: it starts at the face if it pulls, and ends there if it pushes.
        const Point tail = at + 0.15 * size * normal - (dot(arrow, normal) < -1e-6 * size ? 1.0 : 0.0) * arrow;
        if (arrow != Point{})
            addArrow(glyphs, tail, tail + arrow);
    }
    return glyphs;
}

Surface outlineOf(Surface surface) {
    return surface.isLines() ? std::move(surface) : creasesOf(surface);
}

Surface skinOfRegion(const Places& places, const std::string& region) {
    const Mesh& mesh = places.mesh();
    Mesh part;
    part.dim = mesh.dim;
    part.points = mesh.points;
    for (const Index cell : places.cells(region, region))
        part.cells.add(mesh.cells.types[cell], mesh.cells.nodesOf(cell));
    return skinOf(part);
}

Mark markOf(const Places& places, const ProblemSetup& setup, const PlacedValue& value) {
    const Assignment& assignment = value.in(setup);
    if (!value.quantity->isCondition())
        return {std::make_shared<const Surface>(outlineOf(skinOfRegion(places, assignment.place))), nullptr};
    const Mesh& mesh = places.mesh();
    const std::string& place = assignment.place;
    const double size = diameterOf(mesh) / 55, spacing = (mesh.dim == 3 ? 2.6 : 1.8) * size;
    const auto glyphsAt = [&](const std::vector<Anchor>& anchors) {
        return std::make_shared<const Surface>(glyphsOf(anchors, size, mesh.dim, setup, value));
    };
    const bool isPointLoad = value.quantity->list == &ProblemSetup::loads;
    if (isPointLoad || (value.quantity->list == &ProblemSetup::fixes && places.nodeSet(place) != nullptr))
        return {std::make_shared<const Surface>(),
                glyphsAt(anchorsAt(
                    places, isPointLoad ? places.loadedNodes(place, place) : places.heldNodes(place, place), spacing))};
    const Cells facets = places.facets(place, place);
    return {std::make_shared<const Surface>(outlineOf(surfaceOf(mesh, places.sides(facets).facets))),
            glyphsAt(anchorsOn(places, facets, spacing))};
}

} // namespace

QColor markColour(std::size_t n, const Theme& in) {
    // Green is left out and orange comes last, as the colour maps of the field are full of them.
    constexpr std::array order{0, 1, 4, 6, 5, 3};
    return in.series(order[n % order.size()]);
}

std::vector<Mark> marksOf(const Places& places, const ProblemSetup& setup, TaskControl& control) {
    std::vector<Mark> marks;
    for (const PlacedValue& value : placedValuesOf(setup)) {
        control.report("Drawing the conditions", -1);
        marks.push_back(markOf(places, setup, value));
    }
    return marks;
}

} // namespace residua
