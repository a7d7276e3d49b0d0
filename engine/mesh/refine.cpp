#include "engine/mesh/refine.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/room.hpp"
#include "engine/base/text.hpp"
#include "engine/mesh/geometry.hpp"
#include "engine/mesh/mid_nodes.hpp"
#include "engine/mesh/node_sets.hpp"
#include "engine/mesh/order.hpp"
#include "engine/mesh/topology.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace residua::fem {
namespace {

/// The children of a cell. Each of their nodes is the centre of some of the parent's corners, given as bits.
using Split = Cells;

/// A child is written as its nodes, and a node as the digits of those corners.
Split splitOf(std::initializer_list<std::pair<CellType, std::string_view>> children) {
    Split split;
    for (const auto& [type, text] : children)
        split.add(type, cornerSetsOf(text));
    return split;
}

/// Two layers of a flat cell's children.
Split extruded(const Split& base, CellType type) {
    const int shift = shapeOf(type).corners / 2;
    const auto atLevel = [&](Index bits, int level) {
        return (level < 2 ? bits : 0) | (level > 0 ? bits << shift : 0);
    };
    Split split;
    for (int layer = 0; layer < 2; ++layer)
        for (Index child = 0; child < base.size(); ++child) {
            std::vector<Index> nodes;
            for (const int level : {layer, layer + 1})
                for (const Index bits : base[child])
                    nodes.push_back(atLevel(bits, level));
            split.add(type, nodes);
        }
    return split;
}

const Split& splitOf(CellType type) {
    using enum CellType;
    static const Split triangles =
        splitOf({{triangle, "0 01 02"}, {triangle, "01 1 12"}, {triangle, "02 12 2"}, {triangle, "01 12 02"}});
    static const Split quads =
        splitOf({{quad, "0 01 0123 03"}, {quad, "01 1 12 0123"}, {quad, "0123 12 2 23"}, {quad, "03 0123 23 3"}});
    static const std::array splits{splitOf({{line, "0 01"}, {line, "01 1"}}),
                                   triangles,
                                   quads,
                                   splitOf({{tetra, "0 01 02 03"},
                                            {tetra, "01 1 12 13"},
                                            {tetra, "02 12 2 23"},
                                            {tetra, "03 13 23 3"},
                                            {tetra, "02 13 01 12"},
                                            {tetra, "02 13 12 23"},
                                            {tetra, "02 13 23 03"},
                                            {tetra, "02 13 03 01"}}),
                                   splitOf({{pyramid, "0 01 0123 03 04"},
                                            {pyramid, "01 1 12 0123 14"},
                                            {pyramid, "0123 12 2 23 24"},
                                            {pyramid, "03 0123 23 3 34"},
                                            {pyramid, "04 14 24 34 4"},
                                            {pyramid, "04 34 24 14 0123"},
                                            {tetra, "01 0123 04 14"},
                                            {tetra, "12 0123 14 24"},
                                            {tetra, "23 0123 24 34"},
                                            {tetra, "03 0123 34 04"}}),
                                   extruded(triangles, prism),
                                   extruded(quads, hexahedron)};
    return splits[static_cast<std::size_t>(type)];
}

/// The order in which a cell's corners are taken. Cutting a tetrahedron's inner octahedron along its shortest diagonal
/// keeps the shapes from decaying.
std::array<int, maxCorners> cornerOrderOf(std::span<const Point> points, const Cells& cells, Index cell) {
    std::array order{0, 1, 2, 3, 4, 5, 6, 7};
    const auto diagonal = [&, corners = cells[cell]](const auto& c) {
        return length((points[corners[c[0]]] - points[corners[c[1]]]) +
                      (points[corners[c[2]]] - points[corners[c[3]]]));
    };
    auto turned = order;
    for (int turn = 0; turn < 2 && cells.types[cell] == CellType::tetra; ++turn) {
        turned = {turned[0], turned[2], turned[3], turned[1]};
        if (diagonal(turned) < diagonal(order))
            order = turned;
    }
    return order;
}

void splitCell(std::span<const Point> points, const Cells& parents, Index parent, MidNodes& midNodes, Cells& children) {
    std::array<Index, maxCorners> corners{}, nodes{};
    const auto order = cornerOrderOf(points, parents, parent);
    for (std::size_t k = 0; k < parents[parent].size(); ++k)
        corners[k] = parents[parent][order[k]];
    std::array<Index, 1 << maxCorners> nodeAt;
    const Split& split = splitOf(parents.types[parent]);
    for (const CornerSet bits : split.nodes)
        nodeAt[bits] = noNode;
    for (const CornerSet bits : split.nodes)
        if (nodeAt[bits] == noNode)
            nodeAt[bits] = midNodes.at(corners, bits);
    for (Index child = 0; child < split.size(); ++child) {
        std::ranges::transform(split[child], nodes.begin(), [&](CornerSet bits) { return nodeAt[bits]; });
        children.add(split.types[child], std::span(nodes).first(split[child].size()));
    }
}

/// Moves the new nodes of a second-order cell's children, which start at `firstChild`, onto the curved cell.
void bendChildren(const Mesh& coarse, Index parent, Index firstChild, Mesh& fine) {
    const CellType type = coarse.cells.types[parent];
    const auto parentNodes = coarse.cells.nodesOf(parent);
    const auto order = cornerOrderOf(coarse.points, coarse.cells, parent);
    const auto meanOver = [](CornerSet corners, const auto& placeOf) {
        Point sum{};
        for (int corner = 0; corner < maxCorners; ++corner)
            sum = (corners >> corner & 1) != 0 ? sum + placeOf(corner) : sum;
        return 1.0 / std::popcount(static_cast<unsigned>(corners)) * sum;
    };
    const Split& split = splitOf(type);
    for (Index child = 0; child < split.size(); ++child) {
        std::array<Point, maxCorners> corners{};
        std::ranges::transform(split[child], corners.begin(), [&](CornerSet bits) {
            return meanOver(bits, [&](int corner) { return referenceCentre(type, 1 << order[corner]); });
        });
        for (int k = 0; const Index node : fine.cells.nodesOf(firstChild + child)) {
            const CornerSet around = nodeCornersOf(split.types[child])[k++];
            if (node < coarse.nodes())
                continue;
            const auto shares = shapeValuesAt(type, static_cast<int>(parentNodes.size()),
                                              meanOver(around, [&](int corner) { return corners[corner]; }));
            const Point& origin = coarse.points[parentNodes[0]];
            Point offset{};
            for (std::size_t from = 0; from < parentNodes.size(); ++from)
                offset = offset + shares[from] * (coarse.points[parentNodes[from]] - origin);
            fine.points[node] = origin + offset;
        }
    }
}

Mesh refineOnce(const Mesh& coarse, TaskControl& control) {
    Mesh fine;
    fine.dim = coarse.dim;
    fine.idealisation = coarse.idealisation;
    fine.points = coarse.points;
    MidNodes midNodes(coarse, fine.points);
    std::vector<Index> firstChild{0};
    for (Index cell = 0; cell < coarse.cells.size(); ++cell) {
        if (cell % 16384 == 0)
            control.report("Refining", static_cast<double>(cell) / coarse.cells.size());
        splitCell(coarse.points, coarse.cells, cell, midNodes, fine.cells);
        firstChild.push_back(fine.cells.size());
    }
    for (const Boundary& boundary : coarse.boundaries) {
        control.report("Refining", 1);
        fine.boundaries.push_back({boundary.name, boundary.number, {}});
        for (Index facet = 0; facet < boundary.facets.size(); ++facet)
            splitCell(coarse.points, boundary.facets, facet, midNodes, fine.boundaries.back().facets);
    }
    for (const Region& region : coarse.regions) {
        fine.regions.push_back({region.name, region.number, {}});
        for (const Index cell : region.cells) {
            if (cell % 16384 == 0)
                control.report("Refining", 1);
            for (Index child = firstChild[cell]; child < firstChild[cell + 1]; ++child)
                fine.regions.back().cells.push_back(child);
        }
    }
    control.report("Refining", 1);
    extendNodeSets(coarse, midNodes, fine);
    fine.nodeIds = coarse.nodeIds;
    numberNewNodes(fine);
    if (coarse.degree() == 1)
        return fine;
    raiseOrder(fine, hasCentreNodes(coarse.cells), 0, control);
    for (Index cell = 0; cell < coarse.cells.size(); ++cell) {
        if (cell % 4096 == 0)
            control.report("Refining", static_cast<double>(cell) / coarse.cells.size());
        bendChildren(coarse, cell, firstChild[cell], fine);
    }
    return fine;
}

} // namespace

void requireRoomToRefine(const Mesh& mesh, int times, int degree, int components) {
    // The matrix entries that a cell of each type accounts for, deep inside a mesh, by the degree.
    constexpr std::array<std::array<double, 7>, 2> entriesPerCell{
        {{3, 3.5, 9, 2.5, 5, 10.5, 27}, {8, 23, 47, 38, 70, 130, 230}}};
    const double growth = std::pow(2.0, static_cast<double>(mesh.dim) * times);
    double entries = 0, corners = 0;
    for (const CellType type : mesh.cells.types) {
        entries += growth * entriesPerCell[degree - 1][static_cast<std::size_t>(type)] * components * components;
        corners += growth * (degree == 1 ? shapeOf(type).corners : static_cast<int>(nodeCornersOf(type).size()));
    }
    if (times > 0 && std::max(entries, corners) > std::numeric_limits<Index>::max())
        throw InputError(fmt::format("--refine {}", times),
                         fmt::format("each step multiplies the {} by {}, and the problem would pass the limit "
                                     "of 2,147,483,647 entries",
                                     counted(mesh.cells.size(), "cell"), 1 << mesh.dim));
    requireRoom(entries, 16 * entries + 24 * corners);
}

std::shared_ptr<const Mesh> refine(std::shared_ptr<const Mesh> mesh, int times, int components, TaskControl& control) {
    if (times > 0)
        requireRoomToRefine(*mesh, times, mesh->degree(), components);
    for (int step = 0; step < times; ++step)
        mesh = std::make_shared<const Mesh>(refineOnce(*mesh, control));
    return mesh;
}

std::vector<double> interpolate(const Mesh& refined, std::vector<double> values, int components) {
    // A new node is the centre of the old ones with which it shares cells, and it shares equally many with each.
    const auto oldNodes = static_cast<Index>(values.size() / components);
    values.resize(static_cast<std::size_t>(refined.nodes()) * components);
    std::vector<int> shares(refined.nodes());
    for (Index cell = 0; cell < refined.cells.size(); ++cell) {
        const std::int64_t old = std::ranges::min(refined.cells[cell]);
        for (const std::int64_t node : refined.cells[cell]) {
            if (old >= oldNodes || node < oldNodes)
                continue;
            ++shares[node];
            for (int k = 0; k < components; ++k)
                values[node * components + k] += values[old * components + k];
        }
    }
    for (std::size_t k = 0; k < values.size(); ++k)
        values[k] /= std::max(1, shares[k / components]);
    return values;
}

} // namespace residua::fem
