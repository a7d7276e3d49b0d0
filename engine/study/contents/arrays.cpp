#include "engine/mesh/reference_cell.hpp"
#include "engine/study/contents/contents.hpp"

#include <bit>
#include <cmath>

namespace residua::saved {

bool areWithin(std::span<const Index> indices, std::int64_t least, std::int64_t end) {
    return std::ranges::all_of(indices, [=](Index index) { return index >= least && index < end; });
}

bool areStarts(std::span<const Index> starts, std::size_t end) {
    return !starts.empty() && starts.front() == 0 && std::cmp_equal(starts.back(), end) &&
           std::ranges::is_sorted(starts);
}

static void checkCompressedRows(const Node& node, std::span<const Index> starts, std::span<const Index> indices,
                                std::int64_t columns) {
    node.require(areStarts(starts, indices.size()), "has rows that do not start in order");
    node.require(areWithin(indices, 0, columns), "has an index out of range");
    for (std::size_t row = 0; row + 1 < starts.size(); ++row) {
        const auto own = indices.subspan(starts[row], starts[row + 1] - starts[row]);
        node.require(std::ranges::adjacent_find(own, std::greater_equal{}) == own.end(), "has indices out of order");
    }
}

void transferNames(const Node& parent, std::string_view key, std::vector<std::string>& names) {
    if (!isThere(parent, key, !names.empty()))
        return;
    const Node node = parent[key];
    auto& text = node.scratch<std::uint8_t>();
    auto& ends = node.scratch<std::int64_t>();
    for (const std::string& name : names) {
        text.insert(text.end(), name.begin(), name.end());
        ends.push_back(std::ssize(text));
    }
    numbers(node, "text", text);
    numbers(node, "ends", ends);
    if (!node.reading())
        return;
    names.reserve(ends.size());
    for (std::int64_t start = 0; const std::int64_t end : ends) {
        node.require(start <= end && end <= std::ssize(text), "has a name outside its text");
        names.emplace_back(text.begin() + std::exchange(start, end), text.begin() + end);
    }
}

void transferShape(const Node& node, Matrix& matrix) {
    transfer(node["rows"], matrix.rows);
    transfer(node["columns"], matrix.cols);
    flag(node, "complex", matrix.isComplex);
    node.require(matrix.rows >= 0 && matrix.cols >= 0, "has a negative size");
    node.require(!matrix.isComplex || (matrix.rows % 2 == 0 && matrix.cols % 2 == 0), "is complex and of an odd size");
}

void transfer(const Node& node, Matrix& matrix) {
    transferShape(node, matrix);
    if (node.reading())
        matrix.rowStart.clear();
    numbers(node, "indptr", matrix.rowStart);
    numbers(node, "indices", matrix.columns);
    numbers(node, "data", matrix.values);
    if (!node.reading())
        return;
    node.require(std::ranges::all_of(matrix.values, [](double value) { return std::isfinite(value); }),
                 "has an entry that is not finite");
    if (matrix.isDense()) {
        node.require(matrix.columns.empty() && matrix.storedEntries() == std::int64_t{matrix.rows} * matrix.cols,
                     "does not hold a value for each entry");
        return;
    }
    node.require(std::ssize(matrix.rowStart) - 1 == matrix.rows && matrix.columns.size() == matrix.values.size(),
                 "has arrays that do not fit its size");
    checkCompressedRows(node, matrix.rowStart, matrix.columns, matrix.cols);
}

void transfer(const Node& node, Graph& graph) {
    Digraph& adjacency = graph.adjacency;
    numbers(node, "indptr", adjacency.start);
    numbers(node, "indices", adjacency.targets);
    field(node, "directed", graph.directed);
    field(node, "first_number", graph.firstNumber);
    transferNames(node, "names", graph.names);
    numbers(node, "coordinates", graph.coordinates);
    transferAttributes(node, graph);
    if (!node.reading())
        return;
    checkCompressedRows(node, adjacency.start, adjacency.targets, std::ssize(adjacency.start) - 1);
    for (const std::size_t size : {graph.names.size(), graph.coordinates.size()})
        node.require(size == 0 || std::cmp_equal(size, adjacency.vertices()), "does not describe each vertex");
}

/// The facets of a mesh of lines are single nodes, which have no type of their own.
static void transferCells(const Node& node, Cells& cells, Index nodes, bool areEnds) {
    numbers(node, "types", cells.types);
    numbers(node, "start", cells.start);
    numbers(node, "nodes", cells.nodes);
    if (!node.reading())
        return;
    node.require(cells.start.size() == cells.types.size() + 1 && areStarts(cells.start, cells.nodes.size()),
                 "has cells that do not start in order");
    node.require(areWithin(cells.nodes, 0, nodes), "names a node that there is not");
    for (Index cell = 0; cell < cells.size(); ++cell) {
        node.require(cells.types[cell] <= CellType::hexahedron, "has a cell of an unknown type");
        const CellType type = cells.types[cell];
        const auto count = std::ssize(cells.nodesOf(cell));
        node.require(cells.areSecondOrder()
                         ? count == fem::serendipityNodesOf(type) || count == std::ssize(fem::nodeCornersOf(type))
                         : count == shapeOf(type).corners || (areEnds && count == 1),
                     "has a cell with the wrong number of corners");
    }
}

/// The names and numbers of boundaries or regions, and where each starts among the `members` of them all.
template <class Part>
static void transferParts(const Node& node, std::vector<Part>& parts, std::vector<Index>& starts, std::size_t members) {
    std::vector<std::string> names;
    auto& partNumbers = node.scratch<std::int32_t>();
    for (const Part& part : parts) {
        names.push_back(part.name);
        partNumbers.push_back(part.number);
    }
    transferNames(node, "names", names);
    numbers(node, "numbers", partNumbers);
    numbers(node, "start", starts);
    node.require(partNumbers.size() == names.size() && starts.size() == names.size() + 1 && areStarts(starts, members),
                 "has arrays that do not fit each other");
    for (std::size_t k = parts.size(); k < names.size(); ++k)
        parts.push_back({std::move(names[k]), partNumbers[k], {}});
}

static void transferBoundaries(const Node& node, Mesh& mesh) {
    Cells& facets = node.scratch<Cells>().emplace_back();
    auto& starts = node.scratch<Index>() = {0};
    for (const Boundary& boundary : mesh.boundaries) {
        for (Index facet = 0; facet < boundary.facets.size(); ++facet)
            facets.add(boundary.facets.types[facet], boundary.facets[facet]);
        starts.push_back(facets.size());
    }
    transferCells(node["facets"], facets, mesh.nodes(), mesh.dim == 1);
    transferParts(node, mesh.boundaries, starts, facets.size());
    for (std::size_t k = 0; node.reading() && k < mesh.boundaries.size(); ++k)
        for (Index facet = starts[k]; facet < starts[k + 1]; ++facet) {
            node.require(mesh.dim == 1 || shapeOf(facets.types[facet]).dim == mesh.dim - 1,
                         "has a facet of the wrong dimension");
            mesh.boundaries[k].facets.add(facets.types[facet], facets[facet]);
        }
}

static void transferRegions(const Node& node, Mesh& mesh) {
    auto& cells = node.scratch<Index>();
    auto& starts = node.scratch<Index>() = {0};
    for (const Region& region : mesh.regions) {
        cells.insert(cells.end(), region.cells.begin(), region.cells.end());
        starts.push_back(static_cast<Index>(cells.size()));
    }
    numbers(node, "cells", cells);
    node.require(areWithin(cells, 0, mesh.cells.size()), "names a cell that there is not");
    transferParts(node, mesh.regions, starts, cells.size());
    for (std::size_t k = 0; node.reading() && k < mesh.regions.size(); ++k)
        mesh.regions[k].cells.assign(cells.begin() + starts[k], cells.begin() + starts[k + 1]);
}

static void transferNodeSets(const Node& node, Mesh& mesh) {
    std::vector<std::string> names;
    auto &members = node.scratch<Index>(), &listed = node.scratch<Index>(), &joined = node.scratch<Index>();
    auto& starts = node.scratch<Index>() = {0}; // of each set's own nodes, and of those between
    for (const NodeSet& set : mesh.nodeSets) {
        names.push_back(set.name);
        listed.push_back(set.listed);
        joined.push_back(set.isJoined ? 1 : 0);
        for (const std::vector<Index>* nodes : {&set.nodes, &set.between}) {
            members.insert(members.end(), nodes->begin(), nodes->end());
            starts.push_back(static_cast<Index>(members.size()));
        }
    }
    transferNames(node, "names", names);
    numbers(node, "listed", listed);
    numbers(node, "joined", joined);
    numbers(node, "start", starts);
    numbers(node, "nodes", members);
    node.require(listed.size() == names.size() && joined.size() == names.size() &&
                     starts.size() == 2 * names.size() + 1 && areStarts(starts, members.size()) &&
                     areWithin(members, 0, mesh.nodes()),
                 "has arrays that do not fit each other");
    const auto stretch = [&](std::size_t k) {
        return std::vector(members.begin() + starts[k], members.begin() + starts[k + 1]);
    };
    for (std::size_t k = mesh.nodeSets.size(); k < names.size(); ++k)
        mesh.nodeSets.push_back({names[k], stretch(2 * k), listed[k], stretch(2 * k + 1), {}, joined[k] != 0});

    constexpr std::size_t each = sizeof(Bridge) / sizeof(Index);
    auto& bridges = node.scratch<Index>();
    for (const Bridge& bridge : mesh.bridges)
        std::ranges::copy(std::bit_cast<std::array<Index, each>>(bridge), std::back_inserter(bridges));
    numbers(node, "bridges", bridges);
    node.require(bridges.size() % each == 0 && areWithin(bridges, 0, mesh.nodes()), "has a bridge between no nodes");
    for (std::size_t k = each * mesh.bridges.size(); k < bridges.size(); k += each)
        mesh.bridges.push_back(
            {bridges[k], bridges[k + 1], {bridges[k + 2], bridges[k + 3], bridges[k + 4], bridges[k + 5]}});
}

void transfer(const Node& node, Mesh& mesh) {
    field(node, "dim", mesh.dim);
    numbers(node, "points", mesh.points);
    numbers(node, "node_ids", mesh.nodeIds);
    field(node, "higher_order_nodes", mesh.higherOrderNodes);
    node.require(mesh.dim >= 0 && mesh.dim <= 3 && mesh.higherOrderNodes >= 0, "has a count out of range");
    node.require(!mesh.points.empty() && mesh.nodeIds.size() == mesh.points.size(), "does not number each point");
    const auto isFinite = [](const Point& point) {
        return std::ranges::all_of(point, [](double coordinate) { return std::isfinite(coordinate); });
    };
    node.require(std::ranges::all_of(mesh.points, isFinite), "has a point that is not finite");
    transferCells(node["cells"], mesh.cells, mesh.nodes(), false);
    if (isThere(node, "boundaries", !mesh.boundaries.empty()))
        transferBoundaries(node["boundaries"], mesh);
    if (isThere(node, "regions", !mesh.regions.empty()))
        transferRegions(node["regions"], mesh);
    if (isThere(node, "node_sets", !mesh.nodeSets.empty()))
        transferNodeSets(node["node_sets"], mesh);
    using enum Idealisation;
    if (isThere(node, "idealisation", mesh.idealisation != planeStrain))
        choice(node["idealisation"], mesh.idealisation,
               {{planeStrain, "plane-strain"}, {planeStress, "plane-stress"}, {axisymmetric, "axisymmetric"}});
}

void transfer(const Node& node, GridShape& shape) {
    field(node, "nx", shape.nx);
    field(node, "ny", shape.ny);
    field(node, "nz", shape.nz);
    node.require(std::min({shape.nx, shape.ny, shape.nz}) >= 1 && 1.0 * shape.nx * shape.ny * shape.nz < 0x1p31,
                 "has a size out of range");
}

void transfer(const Node& node, Stencil& stencil) {
    transfer(node, stencil.shape);
    field(node, "diagonal", stencil.diagonal);
    numbers(node, "fixed", stencil.fixed);
    node.require(stencil.fixed.empty() || std::ssize(stencil.fixed) == stencil.shape.cells(),
                 "does not hold a flag for each cell");
}

} // namespace residua::saved
