// A node set stands for a face, a line or a body, and a file does not say which. An edge between two of its nodes may
// lie in it, or cut across a free face or the inside.

#include "engine/mesh/node_sets.hpp"

#include "engine/mesh/faces.hpp"
#include "engine/mesh/geometry.hpp"
#include "engine/mesh/order.hpp"

#include <algorithm>
#include <bit>
#include <ranges>
#include <utility>

namespace residua::fem {
namespace {

/// A new node, and the corners that it is the centre of.
struct Centre {
    Index node;
    std::vector<Index> corners;
};

/// What some nodes span.
struct Span {
    std::vector<Centre> centres; ///< each once, ascending
    std::vector<Index> onFacets; ///< those of the nodes that make up whole outer facets
};

/// How some nodes have come together.
enum class Kinship { namedSet, equalValue, heldComponent };

class Spanner {
public:
    Spanner(const Mesh& mesh, const MidNodes& midNodes)
        : mesh_(mesh), midNodes_(midNodes), cells_(cornersOnly(mesh.cells)),
          outer_(outerFacets({mesh.dim, mesh.points, {}, cells_, {}, {}})), cellsAt_(cells_, mesh.nodes()),
          facetsAt_(outer_, mesh.nodes()), ranks_(mesh.nodes()) {}

    /// Outer facets come first, then sharp edges, then all else. Each needs a node that the earlier kinds leave out,
    /// unless the members reach inside the mesh and fill a cell, or are a set that has the whole of it.
    Span spanOf(std::vector<Index> members, Kinship kinship) {
        std::ranges::sort(members);
        members.erase(std::ranges::unique(members).begin(), members.end());
        for (const Index node : members)
            ranks_[node] = loose;
        Span span;
        const auto take = [&](const Centre& centre, Rank rank) {
            if (std::ranges::all_of(centre.corners, [&](Index node) { return ranks_[node] > rank; }))
                return;
            span.centres.push_back(centre);
            for (const Index node : centre.corners)
                ranks_[node] = std::max(ranks_[node], rank);
        };
        const auto isLeftOut = [&](const Centre& centre) {
            return kinship == Kinship::heldComponent && crossesWall(centre);
        };
        forEachAmong(outer_, facetsAt_, members, [&](const Centre& centre, Index facet) {
            if (areMembers(outer_[facet]) && !isEar(facet) && !isLeftOut(centre))
                take(centre, onFacet);
        });
        forEachAmong(outer_, facetsAt_, members, [&](const Centre& centre, Index facet) {
            if (mesh_.dim == 3 && centre.corners.size() == 2 &&
                smoothNeighbour(facet, centre.corners[0], centre.corners[1]) == noNode && !isLeftOut(centre))
                take(centre, onSharpEdge);
        });
        const bool isBody = (kinship == Kinship::namedSet && std::ssize(members) == mesh_.nodes()) ||
                            std::ranges::any_of(members, [&](Index node) { return facetsAt_[node].empty(); });
        forEachAmong(cells_, cellsAt_, members, [&](const Centre& centre, Index cell) {
            if (isBody && areMembers(cells_[cell]))
                span.centres.push_back(centre);
            else if (kinship != Kinship::equalValue && !isLeftOut(centre))
                take(centre, loose);
        });
        for (const Index node : members)
            if (std::exchange(ranks_[node], outside) == onFacet)
                span.onFacets.push_back(node);
        std::ranges::sort(span.centres, {}, &Centre::node);
        span.centres.erase(std::ranges::unique(span.centres, {}, &Centre::node).begin(), span.centres.end());
        return span;
    }

private:
    enum Rank : char { outside, loose, onSharpEdge, onFacet };

    bool areMembers(std::span<const Index> nodes) const {
        return std::ranges::none_of(nodes, [&](Index node) { return ranks_[node] == outside; });
    }

    /// Calls visit(centre, cell) for each new node of the `cells` whose corners are all members.
    template <class Visit>
    void forEachAmong(const Cells& cells, const CellsAtNodes& cellsAt, std::span<const Index> members,
                      const Visit& visit) const {
        Centre centre{};
        for (const Index member : members)
            for (const Index cell : cellsAt[member])
                for (const CornerSet chosen : nodeCornersOf(cells.types[cell])) {
                    centre.corners.clear();
                    for (auto rest = static_cast<unsigned>(chosen); rest != 0; rest &= rest - 1)
                        centre.corners.push_back(cells[cell][std::countr_zero(rest)]);
                    if (centre.corners.front() != member || !areMembers(centre.corners))
                        continue;
                    if (centre.node = midNodes_.madeAt(cells[cell], chosen); centre.node != noNode)
                        visit(centre, cell);
                }
    }

    /// The outer facet that goes on from another across an edge that is not sharp; otherwise `noNode`.
    Index smoothNeighbour(Index facet, Index a, Index b) const {
        for (const Index other : facetsAt_[a])
            if (other != facet && std::ranges::count(outer_[other], b) > 0 &&
                meetSmoothly(mesh_.points, outer_[facet], outer_[other], a, b))
                return other;
        return noNode;
    }

    /// Of an outer facet.
    Point outwardNormal(Index facet) const {
        const std::span<const Index> corners = outer_[facet];
        const auto corner = [&](std::size_t k) { return mesh_.points[corners[k % corners.size()]]; };
        const Index cell = *std::ranges::find_if(cellsAt_[corners[0]], [&](Index each) {
            return std::ranges::all_of(corners, [&](Index node) { return std::ranges::count(cells_[each], node) > 0; });
        });
        const Point out = corner(0) - centreOf(mesh_.points, cells_[cell]), along = corner(1) - corner(0);
        const Point normal =
            mesh_.dim == 2 ? cross(along, cross(out, along)) : cross(corner(2) - corner(0), corner(3) - corner(1));
        return unit(dot(normal, out) * normal);
    }

    /// Whether it lies between two facets of members that stand back to back, as the sides of a wall do.
    bool crossesWall(const Centre& centre) const {
        const auto sidesAt = [&](Index node, Index across) {
            std::vector<Point> normals;
            const Point away = unit(mesh_.points[node] - mesh_.points[across]);
            for (const Index facet : facetsAt_[node])
                if (areMembers(outer_[facet]) && std::ranges::count(outer_[facet], across) == 0 && !isEar(facet))
                    if (const Point normal = outwardNormal(facet); dot(normal, away) > 0)
                        normals.push_back(normal);
            return normals;
        };
        constexpr double opposite = -0.8;
        for (const Index other : centre.corners | std::views::drop(1)) {
            const std::vector<Point> nearSides = sidesAt(centre.corners[0], other);
            if (nearSides.empty())
                continue;
            for (const Point& far : sidesAt(other, centre.corners[0]))
                for (const Point& near : nearSides)
                    if (dot(near, far) < opposite)
                        return true;
        }
        return false;
    }

    /// A triangle in the corner of a free face, whose nodes are members only because the face's rim is.
    bool isEar(Index facet) const {
        if (outer_.types[facet] != CellType::triangle)
            return false;
        std::vector<Index> neighbours(3);
        for (int k = 0; k < 3; ++k)
            neighbours[k] = smoothNeighbour(facet, outer_[facet][k], outer_[facet][(k + 1) % 3]);
        std::erase(neighbours, noNode);
        return neighbours.size() == 1 && !areMembers(outer_[neighbours[0]]);
    }

    const Mesh& mesh_;
    const MidNodes& midNodes_;
    Cells cells_, outer_;
    CellsAtNodes cellsAt_, facetsAt_;
    std::vector<Rank> ranks_;
};

std::vector<Index> membersOf(const NodeSet& set) {
    std::vector<Index> members = set.nodes;
    members.insert(members.end(), set.between.begin(), set.between.end());
    return members;
}

/// Two named faces that are held at different values stay apart.
void addBridges(Spanner& spanner, const Mesh& coarse, std::span<const Span> spans, Index component,
                std::vector<Bridge>& bridges) {
    std::vector<Index> held, taken;
    std::vector<std::optional<int>> faceValues(coarse.nodes());
    for (std::size_t k = 0; k < spans.size(); ++k)
        if (const std::optional<int> value = coarse.nodeSets[k].heldAt[component]) {
            std::ranges::copy(membersOf(coarse.nodeSets[k]), std::back_inserter(held));
            std::ranges::transform(spans[k].centres, std::back_inserter(taken), &Centre::node);
            for (const Index node : spans[k].onFacets)
                if (!coarse.nodeSets[k].isJoined)
                    faceValues[node] = value;
        }
    for (const Bridge& bridge : coarse.bridges)
        if (bridge.component == component)
            held.push_back(bridge.node);
    std::ranges::sort(taken);
    for (const auto& [node, corners] : spanner.spanOf(held, Kinship::heldComponent).centres) {
        const bool liesBetweenFaces =
            std::ranges::all_of(corners, [&](Index corner) { return faceValues[corner].has_value(); }) &&
            std::ranges::any_of(
                corners, [&, first = corners[0]](Index corner) { return faceValues[corner] != faceValues[first]; });
        if (liesBetweenFaces || std::ranges::binary_search(taken, node))
            continue;
        // Four corners of a hexahedron that share no face have its centre too.
        bridges.push_back({node, component,
                           corners.size() == 8 ? std::array{corners[0], corners[2], corners[5], corners[7]}
                                               : std::array{corners[0], corners[1], corners[2 % corners.size()],
                                                            corners[3 % corners.size()]}});
    }
}

} // namespace

void extendNodeSets(const Mesh& coarse, const MidNodes& midNodes, Mesh& fine) {
    if (coarse.nodeSets.empty())
        return;
    Spanner spanner(coarse, midNodes);
    std::vector<Span> spans;
    spans.reserve(coarse.nodeSets.size());
    for (const NodeSet& set : coarse.nodeSets)
        spans.push_back(spanner.spanOf(membersOf(set), set.isJoined ? Kinship::equalValue : Kinship::namedSet));
    std::vector<Bridge> bridges = coarse.bridges;
    for (Index component = 0; component < 3; ++component)
        addBridges(spanner, coarse, spans, component, bridges);
    fine.bridges = std::move(bridges);
    fine.nodeSets = coarse.nodeSets;
    for (std::size_t k = 0; k < spans.size(); ++k)
        std::ranges::transform(spans[k].centres, std::back_inserter(fine.nodeSets[k].between), &Centre::node);
}

} // namespace residua::fem
