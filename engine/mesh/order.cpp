#include "engine/mesh/order.hpp"

#include "engine/mesh/mid_nodes.hpp"
#include "engine/mesh/node_sets.hpp"
#include "kernels/exec/host_pages.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace residua::fem {

bool hasCentreNodes(const Cells& cells) {
    for (Index cell = 0; cell < cells.size(); ++cell)
        if (std::ssize(cells.nodesOf(cell)) > serendipityNodesOf(cells.types[cell]))
            return true;
    return false;
}

void raiseOrder(Mesh& mesh, bool withCentres, std::int64_t lastId, TaskControl& control) {
    const Cells& cells = mesh.cells;
    std::vector<Point> points;
    points.reserve(mesh.points.size() << mesh.dim);
    preferHugePages(points.data(), points.capacity() * sizeof(Point));
    points = mesh.points;
    MidNodes midNodes(mesh, points);
    Cells raised;
    raised.types = cells.types;
    raised.start.reserve(cells.start.size());
    raised.nodes.reserve(cells.size() * nodeCornersOf(std::ranges::max(cells.types)).size());
    for (Index cell = 0; cell < cells.size(); ++cell) {
        if (cell % 65536 == 0)
            control.report("Adding mid nodes", static_cast<double>(cell) / cells.size());
        const auto own = cells.nodesOf(cell);
        const auto places = nodeCornersOf(cells.types[cell]);
        const std::size_t count = withCentres ? places.size() : serendipityNodesOf(cells.types[cell]);
        for (std::size_t k = 0; k < count; ++k)
            raised.nodes.push_back(k < own.size() && own[k] != noNode ? own[k] : midNodes.at(own, places[k]));
        raised.start.push_back(static_cast<Index>(raised.nodes.size()));
    }
    extendNodeSets(mesh, midNodes, mesh);
    mesh.higherOrderNodes = std::max(0, mesh.higherOrderNodes - (static_cast<Index>(points.size()) - mesh.nodes()));
    mesh.cells = std::move(raised);
    mesh.points = std::move(points);
    numberNewNodes(mesh, lastId);
}

Cells cornersOnly(const Cells& cells) {
    Cells corners;
    for (Index cell = 0; cell < cells.size(); ++cell)
        corners.add(cells.types[cell], cells[cell]);
    return corners;
}

std::shared_ptr<const Mesh> firstOrderOf(std::shared_ptr<const Mesh> mesh) {
    if (mesh->degree() == 1)
        return mesh;
    Mesh first = *mesh;
    first.cells = cornersOnly(mesh->cells);
    std::vector<Index> newNode(mesh->nodes(), noNode);
    for (const Index node : first.cells.nodes)
        newNode[node] = 0;
    first.points.clear();
    first.nodeIds.clear();
    for (Index node = 0; node < mesh->nodes(); ++node)
        if (newNode[node] != noNode) {
            newNode[node] = first.nodes();
            first.points.push_back(mesh->points[node]);
            first.nodeIds.push_back(mesh->nodeIds[node]);
        }
    first.higherOrderNodes += mesh->nodes() - first.nodes();

    const auto renumber = [&](std::vector<Index>& nodes) {
        for (Index& node : nodes)
            node = newNode[node];
        std::erase(nodes, noNode);
    };
    renumber(first.cells.nodes);
    for (Boundary& boundary : first.boundaries) {
        const Cells facets = std::exchange(boundary.facets, {});
        for (Index facet = 0; facet < facets.size(); ++facet)
            if (std::ranges::none_of(facets[facet], [&](Index node) { return newNode[node] == noNode; }))
                boundary.facets.add(facets.types[facet], facets[facet]);
        renumber(boundary.facets.nodes);
    }
    for (NodeSet& set : first.nodeSets) {
        renumber(set.nodes);
        renumber(set.between);
    }
    return std::make_shared<const Mesh>(std::move(first));
}

void interpolateMidNodes(const Cells& cells, std::span<double> values, int components) {
    for (Index cell = 0; cell < cells.size(); ++cell) {
        const auto nodes = cells.nodesOf(cell);
        for (std::size_t mid = cells[cell].size(); mid < nodes.size(); ++mid) {
            const auto around = static_cast<unsigned>(nodeCornersOf(cells.types[cell])[mid]);
            for (int k = 0; k < components; ++k) {
                double sum = 0;
                for (unsigned rest = around; rest != 0; rest &= rest - 1)
                    sum += values[std::int64_t{nodes[std::countr_zero(rest)]} * components + k];
                values[std::int64_t{nodes[mid]} * components + k] = sum / std::popcount(around);
            }
        }
    }
}

} // namespace residua::fem
