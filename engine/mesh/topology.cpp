#include "engine/mesh/topology.hpp"

#include "engine/mesh/reference_cell.hpp"
#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/host_pages.hpp"
#include "kernels/exec/loops_host.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace residua::fem {
namespace {

Cells listOf(const std::vector<std::vector<Index>>& facets) {
    Cells list;
    for (const auto& facet : facets)
        list.add(facet.size() == 2 ? CellType::line : facet.size() == 3 ? CellType::triangle : CellType::quad, facet);
    return list;
}

/// One facet of one cell.
struct Side {
    FacetKey key;
    Index cell;
    int facet;
};

std::span<const Index> nodesOf(const Cells& cells, Index cell, int facet, FacetKey& storage) {
    const auto corners = facetsOf(cells.types[cell])[facet];
    std::ranges::transform(corners, storage.begin(), [&](Index corner) { return cells[cell][corner]; });
    return std::span(storage).first(corners.size());
}

/// Lists the sides whose lowest node is `node`, so that equal ones are neighbours.
void listSides(const Mesh& mesh, Index node, std::span<const Index> cellsAtNode, std::vector<Side>& sides) {
    sides.clear();
    FacetKey storage;
    for (const Index cell : cellsAtNode) {
        const Cells& facets = facetsOf(mesh.cells.types[cell]);
        const auto nodes = mesh.cells[cell];
        if (std::ranges::find(nodes, node) == nodes.end())
            continue; // a mid node
        for (int facet = 0; facet < facets.size(); ++facet) {
            Index lowest = noNode;
            for (const Index corner : facets[facet])
                lowest = std::min(lowest, nodes[corner]);
            if (lowest != node)
                continue;
            // A cell with repeated nodes has sides that have collapsed to nothing.
            if (const FacetKey key = keyOf(nodesOf(mesh.cells, cell, facet, storage)); key[mesh.dim - 1] != noNode)
                sides.push_back({key, cell, facet});
        }
    }
    std::ranges::sort(sides, {}, &Side::key);
}

FacetKey keyOfCorners(std::span<const Index> nodes, CornerSet corners) {
    FacetKey chosen{noNode, noNode, noNode, noNode};
    std::size_t count = 0;
    for (auto rest = static_cast<unsigned>(corners); rest != 0 && count < chosen.size(); rest &= rest - 1)
        chosen[count++] = nodes[std::countr_zero(rest)];
    return keyOf(chosen);
}

/// Extends the corners of a facet by the mid nodes that its cell has there, unless it has none on some edge.
void addMidNodes(const Cells& cells, Index cell, CellType type, std::vector<Index>& facet) {
    const auto nodes = cells.nodesOf(cell);
    const auto places = nodeCornersOf(cells.types[cell]).first(std::min<std::size_t>(nodes.size(), maxNodes - 1));
    for (const CornerSet corners : nodeCornersOf(type).subspan(facet.size())) {
        const auto same = std::ranges::find(places, keyOfCorners(facet, corners),
                                            [&](CornerSet own) { return keyOfCorners(nodes, own); });
        if (same == places.end())
            break;
        facet.push_back(nodes[same - places.begin()]);
    }
    if (std::ssize(facet) < serendipityNodesOf(type))
        facet.resize(shapeOf(type).corners);
}

} // namespace

CellsAtNodes::CellsAtNodes(const Cells& cells, Index nodes) : start_(static_cast<std::size_t>(nodes) + 1) {
    const auto forEachUse = [&](const auto& visit) {
        for (Index cell = cells.size() - 1; cell >= 0; --cell) {
            checkCancelAt(cell);
            const auto corners = cells.nodesOf(cell);
            for (auto corner = corners.begin(); corner != corners.end(); ++corner)
                if (std::find(corners.begin(), corner, *corner) == corner)
                    visit(*corner, cell);
        }
    };
    forEachUse([&](Index node, Index) { ++start_[node]; });
    std::partial_sum(start_.begin(), start_.end(), start_.begin());
    growTo(cells_, start_.back());
    forEachUse([&](Index node, Index cell) { cells_[--start_[node]] = cell; });
}

const Cells& facetsOf(CellType type) {
    static const std::array facets{
        listOf({{0, 0}, {1, 1}}),
        listOf({{0, 1}, {1, 2}, {2, 0}}),
        listOf({{0, 1}, {1, 2}, {2, 3}, {3, 0}}),
        listOf({{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}}),
        listOf({{0, 3, 2, 1}, {0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}}),
        listOf({{0, 2, 1}, {3, 4, 5}, {0, 1, 4, 3}, {1, 2, 5, 4}, {2, 0, 3, 5}}),
        listOf({{0, 3, 2, 1}, {4, 5, 6, 7}, {0, 1, 5, 4}, {1, 2, 6, 5}, {2, 3, 7, 6}, {3, 0, 4, 7}})};
    return facets[static_cast<std::size_t>(type)];
}

FacetKey keyOf(std::span<const Index> nodes) {
    FacetKey key{noNode, noNode, noNode, noNode};
    for (Index node : nodes)
        for (Index& slot : key) {
            if (node == slot)
                break;
            if (node < slot)
                std::swap(node, slot);
        }
    return key;
}

std::vector<FacetKey> sortedKeys(const Cells& facets) {
    std::vector<FacetKey> keys(facets.size());
    for (Index facet = 0; facet < facets.size(); ++facet)
        keys[facet] = keyOf(facets[facet]);
    std::ranges::sort(keys);
    return keys;
}

Cells outerFacets(const Mesh& mesh, TaskControl& control) {
    return outerFacets(mesh, CellsAtNodes(mesh.cells, mesh.nodes()), control);
}

Cells outerFacets(const Mesh& mesh, const CellsAtNodes& cellsAt, TaskControl& control) {
    const Cells& cells = mesh.cells;
    constexpr std::size_t mostFacets = 6;
    std::vector<std::uint8_t> isOuter;
    growTo(isOuter, cells.size() * mostFacets);
    host::inRanges(mesh.nodes(), "Finding the boundary", control, [&](Index begin, Index end) {
        std::vector<Side> sides;
        for (Index node = begin; node < end; ++node) {
            listSides(mesh, node, cellsAt[node], sides);
            for (std::size_t k = 0; k < sides.size(); ++k)
                if ((k == 0 || sides[k - 1].key != sides[k].key) &&
                    (k + 1 == sides.size() || sides[k + 1].key != sides[k].key))
                    isOuter[sides[k].cell * mostFacets + sides[k].facet] = 1;
        }
    });

    Cells outer;
    FacetKey storage;
    for (Index cell = 0; cell < cells.size(); ++cell) {
        checkCancelAt(cell);
        const Cells& facets = facetsOf(cells.types[cell]);
        for (int facet = 0; facet < facets.size(); ++facet)
            if (isOuter[cell * mostFacets + facet] != 0)
                outer.add(facets.types[facet], nodesOf(cells, cell, facet, storage));
    }
    return outer;
}

Sides sidesOf(const Mesh& mesh, const CellsAtNodes& cellsAt, const Cells& facets) {
    Sides sides;
    std::vector<Index> nodes;
    for (Index facet = 0; facet < facets.size(); ++facet) {
        const auto corners = facets[facet];
        const auto candidates =
            cellsAt[std::ranges::min(corners, {}, [&](Index node) { return cellsAt[node].size(); })];
        const auto owner = std::ranges::find_if(candidates, [&](Index cell) {
            return std::ranges::all_of(corners,
                                       [&](Index node) { return std::ranges::count(mesh.cells[cell], node) > 0; });
        });
        sides.cells.push_back(owner != candidates.end() ? *owner : noNode);
        nodes.assign(corners.begin(), corners.end());
        if (owner != candidates.end() && mesh.degree() > 1)
            addMidNodes(mesh.cells, *owner, facets.types[facet], nodes);
        sides.facets.add(facets.types[facet], nodes);
    }
    return sides;
}

std::vector<Index> innerNodes(const Mesh& mesh, TaskControl& control) {
    std::vector<Index> nodes(mesh.nodes());
    std::iota(nodes.begin(), nodes.end(), 0);
    const CellsAtNodes cellsAt(mesh.cells, mesh.nodes());
    const Sides outer = sidesOf(mesh, cellsAt, outerFacets(mesh, cellsAt, control));
    for (const Index node : outer.facets.nodes)
        nodes[node] = noNode;
    std::erase(nodes, noNode);
    return nodes;
}

} // namespace residua::fem
