#include "app/views/field/surface.hpp"

#include "engine/mesh/geometry.hpp"
#include "engine/mesh/point_cloud.hpp"
#include "engine/mesh/reference_cell.hpp"
#include "engine/mesh/topology.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <unordered_map>
#include <unordered_set>

namespace residua {
namespace {

using namespace fem; // for the arithmetic of points

/// Builds a surface from the points of another, or of a mesh, taking each of them once.
class Builder {
public:
    explicit Builder(const Mesh& mesh) : points_(mesh.points), taken_(mesh.points.size(), -1) {}
    explicit Builder(const Surface& from) : points_(from.points), corners_(from.corners), taken_(points_.size(), -1) {}

    void add(Index point) {
        if (taken_[point] < 0)
            taken_[point] = append(points_[point], cornerOf(point));
        surface_.members.push_back(taken_[point]);
    }
    /// Both points must be nodes.
    void addBetween(Index from, Index to, double share) {
        const Point at = points_[from] + share * (points_[to] - points_[from]);
        surface_.members.push_back(append(at, {cornerOf(from).from, cornerOf(to).from, static_cast<float>(share)}));
    }
    void addPiece(std::span<const Index> points, Index cell) {
        for (const Index point : points)
            add(point);
        endPiece(cell);
    }
    void endPiece(Index cell) {
        if (std::ssize(surface_.members) == surface_.start.back())
            return;
        surface_.start.push_back(static_cast<Index>(surface_.members.size()));
        surface_.cells.push_back(cell);
    }
    Surface finish() { return std::move(surface_); }

private:
    Surface::Corner cornerOf(Index point) const {
        return corners_.empty() ? Surface::Corner{point, point, 0} : corners_[point];
    }
    Index append(const Point& at, Surface::Corner corner) {
        surface_.points.push_back(at);
        surface_.corners.push_back(corner);
        return static_cast<Index>(surface_.points.size() - 1);
    }

    std::span<const Point> points_;
    std::span<const Surface::Corner> corners_;
    std::vector<Index> taken_;
    Surface surface_;
};

class Plane {
public:
    Plane(const Cut& cut, const Bounds& box) : cut_(cut), at_(box.low[cut.axis] + cut.share * box.extent(cut.axis)) {}

    bool keeps(const Point& point) const { return cut_.keepsLower ? point[cut_.axis] <= at_ : point[cut_.axis] >= at_; }
    /// The share of the way from one point to the other at which the plane lies.
    double crossing(const Point& from, const Point& to) const {
        return (at_ - from[cut_.axis]) / (to[cut_.axis] - from[cut_.axis]);
    }

private:
    Cut cut_;
    double at_;
};

struct Crossing {
    Index from, to;
    double share;
    Point at;
};

/// A convex part of a solid cell, by its edges: pairs of positions among the cell's nodes.
using SolidPiece = std::vector<std::pair<int, int>>;

/// A first-order cell is one piece. From one of second order each corner is cut off at the mid nodes of its edges, and
/// what is left is a further piece.
std::vector<SolidPiece> makePieces(CellType type, int degree) {
    const auto places = nodeCornersOf(type);
    const Cells& faces = facetsOf(type);
    std::vector<SolidPiece> pieces(degree == 1 ? 1 : shapeOf(type).corners + 1);
    for (Index face = 0; face < faces.size(); ++face)
        for (std::size_t k = 0, count = faces[face].size(); k < count; ++k) {
            const int corner = faces[face][k], next = faces[face][(k + 1) % count],
                      last = faces[face][(k + count - 1) % count];
            const auto midTo = [&](int other) {
                return static_cast<int>(std::ranges::find(places, 1 << corner | 1 << other) - places.begin());
            };
            if (degree == 1) {
                pieces[0].emplace_back(corner, next);
                continue;
            }
            pieces[corner].insert(pieces[corner].end(), {{corner, midTo(next)}, {midTo(last), midTo(next)}});
            pieces.back().emplace_back(midTo(last), midTo(next));
        }
    return pieces;
}

/// Where a plane crosses the edges of a piece of a cell.
void findCrossings(const Mesh& solid, std::span<const Index> nodes, const SolidPiece& piece, const Plane& plane,
                   std::vector<Crossing>& crossings) {
    for (const auto& [first, second] : piece) {
        const auto [from, to] = std::minmax(nodes[first], nodes[second]);
        const Point &a = solid.points[from], &b = solid.points[to];
        const auto isKnown = [&](const Crossing& known) { return known.from == from && known.to == to; };
        if (plane.keeps(a) != plane.keeps(b) && std::ranges::none_of(crossings, isKnown))
            crossings.push_back({from, to, plane.crossing(a, b), a + plane.crossing(a, b) * (b - a)});
    }
}

/// The polygons or lines of a second-order facet, by the positions of their corners among its nodes.
const std::vector<std::vector<int>>& piecesOfFacet(std::size_t nodes) {
    static const std::map<std::size_t, std::vector<std::vector<int>>> pieces{
        {3, {{0, 2}, {2, 1}}},
        {6, {{0, 3, 5}, {3, 1, 4}, {5, 4, 2}, {3, 4, 5}}},
        {8, {{0, 4, 7}, {4, 1, 5}, {5, 2, 6}, {6, 3, 7}, {4, 5, 6, 7}}},
        {9, {{0, 4, 8, 7}, {4, 1, 5, 8}, {8, 5, 2, 6}, {7, 8, 6, 3}}}};
    return pieces.at(nodes);
}

/// For each point, the one in its cube that the fewest pieces use. That lies on the rim if any does, so outlines stay.
std::vector<Index> representativesOf(const Surface& surface, double grain) {
    const Point origin = boxOf(surface.points).low;
    const auto cubeOf = [&](Index point) {
        std::int64_t cube = 0;
        for (int axis = 0; axis < 3; ++axis)
            cube = (cube << 20) + static_cast<std::int64_t>((surface.points[point][axis] - origin[axis]) / grain);
        return cube;
    };
    std::vector<Index> uses(surface.points.size()), chosen(uses.size());
    for (const Index point : surface.members)
        ++uses[point];
    std::unordered_map<std::int64_t, Index> ofCube;
    for (Index point = 0; point < std::ssize(uses); ++point)
        if (Index& best = ofCube.try_emplace(cubeOf(point), point).first->second; uses[point] < uses[best])
            best = point;
    for (Index point = 0; point < std::ssize(uses); ++point)
        chosen[point] = ofCube[cubeOf(point)];
    return chosen;
}

} // namespace

Bounds boxOf(std::span<const Point> points) {
    Bounds box;
    if (!points.empty())
        box.low = box.high = points.front();
    for (const Point& point : points) {
        for (int axis = 0; axis < 3; ++axis) {
            box.low[axis] = std::min(box.low[axis], point[axis]);
            box.high[axis] = std::max(box.high[axis], point[axis]);
        }
    }
    return box;
}

Point areaOf(const Surface& surface, Index piece) {
    const auto points = surface[piece];
    const Point& first = surface.points[points[0]];
    Point area{};
    for (std::size_t k = 2; k < points.size(); ++k)
        area = area + 0.5 * fem::cross(surface.points[points[k - 1]] - first, surface.points[points[k]] - first);
    return area;
}

Surface surfaceOf(const Mesh& mesh, const Cells& facets) {
    Builder builder(mesh);
    for (Index facet = 0; facet < facets.size(); ++facet) {
        const auto nodes = facets.nodesOf(facet);
        if (nodes.size() == facets[facet].size()) {
            builder.addPiece(nodes, facet);
            continue;
        }
        for (const std::vector<int>& piece : piecesOfFacet(nodes.size())) {
            for (const int position : piece)
                builder.add(nodes[position]);
            builder.endPiece(facet);
        }
    }
    return builder.finish();
}

Surface skinOf(const Mesh& mesh) {
    if (fem::isPointCloud(mesh)) {
        Builder builder(mesh);
        for (Index cell = 0; cell < mesh.cells.size(); ++cell)
            builder.addPiece(mesh.cells[cell].first(1), cell);
        return builder.finish();
    }
    if (mesh.dim < 3)
        return surfaceOf(mesh, mesh.cells);
    const CellsAtNodes cellsAt(mesh.cells, mesh.nodes());
    const Sides sides = sidesOf(mesh, cellsAt, outerFacets(mesh, cellsAt, TaskControl::none()));
    Surface skin = surfaceOf(mesh, sides.facets);
    for (Index& cell : skin.cells)
        cell = sides.cells[cell];
    return skin;
}

Surface partOf(const Surface& surface, const std::function<bool(Index)>& keep) {
    Builder builder(surface);
    for (Index piece = 0; piece < surface.size(); ++piece)
        if (keep(piece))
            builder.addPiece(surface[piece], surface.cells[piece]);
    return builder.finish();
}

Surface clip(const Surface& skin, const Cut& cut, const Bounds& box) {
    const Plane plane(cut, box);
    Builder builder(skin);
    for (Index piece = 0; piece < skin.size(); ++piece) {
        const auto points = skin[piece];
        for (std::size_t k = 0; k < points.size(); ++k) {
            const Index from = points[k], to = points[(k + 1) % points.size()];
            const Point &a = skin.points[from], &b = skin.points[to];
            if (plane.keeps(a))
                builder.add(from);
            if (plane.keeps(a) != plane.keeps(b))
                builder.addBetween(from, to, plane.crossing(a, b));
        }
        builder.endPiece(skin.cells[piece]);
    }
    return builder.finish();
}

Surface sectionOf(const Mesh& solid, const Cut& cut, const Bounds& box) {
    const Plane plane(cut, box);
    const int across = (cut.axis + 1) % 3, up = (cut.axis + 2) % 3;
    Builder builder(solid);
    std::vector<Crossing> crossings;
    const auto addSection = [&](Index cell, const SolidPiece& piece) {
        crossings.clear();
        findCrossings(solid, solid.cells.nodesOf(cell), piece, plane, crossings);
        if (crossings.size() < 3)
            return;
        Point middle{};
        for (const Crossing& crossing : crossings)
            middle = middle + 1.0 / crossings.size() * crossing.at;
        std::ranges::sort(crossings, {}, [&](const Crossing& crossing) {
            return std::atan2(crossing.at[up] - middle[up], crossing.at[across] - middle[across]);
        });
        for (const Crossing& crossing : crossings)
            builder.addBetween(crossing.from, crossing.to, crossing.share);
        builder.endPiece(cell);
    };
    std::map<CellType, std::vector<SolidPiece>> pieces;
    for (Index cell = 0; cell < solid.cells.size(); ++cell) {
        const auto nodes = solid.cells.nodesOf(cell);
        const auto kept = std::ranges::count_if(nodes, [&](Index node) { return plane.keeps(solid.points[node]); });
        if (kept == 0 || kept == std::ssize(nodes))
            continue;
        std::vector<SolidPiece>& own = pieces[solid.cells.types[cell]];
        if (own.empty())
            own = makePieces(solid.cells.types[cell], solid.degree());
        for (const SolidPiece& piece : own)
            addSection(cell, piece);
    }
    return builder.finish();
}

Surface creasesOf(const Surface& skin) {
    constexpr double sharpestSmoothCosine = 0.8;
    struct Edge {
        std::pair<Index, Index> nodes;
        std::array<Index, 2> points;
        Index piece;
    };
    std::vector<Edge> edges;
    for (Index piece = 0; piece < skin.size(); ++piece) {
        const auto points = skin[piece];
        for (std::size_t k = 0; k < points.size(); ++k) {
            const Index from = points[k], to = points[(k + 1) % points.size()];
            edges.push_back({std::minmax(skin.corners[from].from, skin.corners[to].from), {from, to}, piece});
        }
    }
    std::ranges::sort(edges, {}, &Edge::nodes);

    Builder builder(skin);
    const auto normal = [&](const Edge& edge) { return fem::unit(areaOf(skin, edge.piece)); };
    for (auto edge = edges.begin(); edge != edges.end();) {
        const auto end = std::find_if(edge, edges.end(), [&](const Edge& other) { return other.nodes != edge->nodes; });
        if (end - edge != 2 || std::abs(fem::dot(normal(edge[0]), normal(edge[1]))) < sharpestSmoothCosine)
            builder.addPiece(edge->points, skin.cells[edge->piece]);
        edge = end;
    }
    return builder.finish();
}

void addCellOutlines(const Surface& surface, Surface& lines) {
    constexpr double flattestFold = 0.8;
    const auto placeOf = [&](Index point) {
        return std::pair<Index, Index>(std::minmax(surface.corners[point].from, surface.corners[point].to));
    };
    // The pieces of a cell follow one another.
    for (Index first = 0, end = 0; first < surface.size() && !surface.isLines(); first = end) {
        while (end < surface.size() && surface.cells[end] == surface.cells[first])
            ++end;
        for (Index piece = first; piece < end; ++piece)
            for (std::size_t k = 0, count = surface[piece].size(); k < count; ++k) {
                const std::array ends{surface[piece][k], surface[piece][(k + 1) % count]};
                const auto continuesIn = [&](Index other) {
                    const auto has = [&](Index point) {
                        return std::ranges::count(surface[other], placeOf(point), placeOf) > 0;
                    };
                    return other != piece && has(ends[0]) && has(ends[1]) &&
                           std::abs(dot(unit(areaOf(surface, piece)), unit(areaOf(surface, other)))) > flattestFold;
                };
                if (std::ranges::any_of(std::views::iota(first, end), continuesIn))
                    continue;
                for (const Index point : ends) {
                    lines.members.push_back(static_cast<Index>(lines.points.size()));
                    lines.points.push_back(surface.points[point]);
                    lines.corners.push_back(surface.corners[point]);
                }
                lines.start.push_back(static_cast<Index>(lines.members.size()));
                lines.cells.push_back(surface.cells[piece]);
            }
    }
}

Surface simplified(const Surface& surface, double grain, const std::optional<Point>& focus, double clear) {
    std::vector<Index> merged = representativesOf(surface, grain);
    for (Index point = 0; focus && point < std::ssize(merged); ++point)
        if (length(surface.points[point] - *focus) < clear)
            merged[point] = point;
    Builder builder(surface);
    std::unordered_set<std::int64_t> lines;
    std::vector<Index> kept;
    for (Index piece = 0; piece < surface.size(); ++piece) {
        kept.clear();
        for (const Index point : surface[piece])
            if (std::ranges::count(kept, merged[point]) == 0)
                kept.push_back(merged[point]);
        const auto [first, last] = std::ranges::minmax(kept);
        if (surface.isLines() ? first != last && lines.insert((std::int64_t{first} << 32) + last).second
                              : kept.size() > 2)
            builder.addPiece(kept, surface.cells[piece]);
    }
    return builder.finish();
}

Surface contoursOf(const Surface& surface, std::span<const float> values, std::span<const float> levels) {
    Surface lines;
    for (Index piece = 0; piece < surface.size() && !surface.isLines(); ++piece) {
        const auto points = surface[piece];
        const auto [low, high] = std::ranges::minmax(points, {}, [&](Index point) { return values[point]; });
        for (auto level = std::ranges::upper_bound(levels, values[low]);
             level != levels.end() && *level <= values[high]; ++level) {
            for (std::size_t k = 0; k < points.size(); ++k) {
                const Index from = points[k], to = points[(k + 1) % points.size()];
                if ((values[from] < *level) == (values[to] < *level))
                    continue;
                const double share = (*level - values[from]) / (values[to] - values[from]);
                lines.members.push_back(static_cast<Index>(lines.points.size()));
                lines.points.push_back(surface.points[from] + share * (surface.points[to] - surface.points[from]));
                lines.corners.push_back(surface.corners[share < 0.5 ? from : to]);
                if (lines.members.size() % 2 == 0) {
                    lines.start.push_back(static_cast<Index>(lines.members.size()));
                    lines.cells.push_back(surface.cells[piece]);
                }
            }
        }
    }
    return lines;
}

} // namespace residua
