#include "engine/io/meshes/node_orders.hpp"

#include "engine/mesh/geometry.hpp"
#include "engine/mesh/reference_cell.hpp"
#include "engine/mesh/topology.hpp"

#include <algorithm>
#include <map>

namespace residua {
namespace {

using namespace fem;

/// For each mid node of the complete element, its position in a file's list.
using NodeOrder = std::vector<std::size_t>;

/// VTK's and Abaqus's order; Gmsh's; and that of Exodus and Nastran.
std::vector<NodeOrder> ordersOf(CellType type) {
    using enum CellType;
    static const std::multimap<CellType, std::string_view> others{
        {tetra, "01 12 02 03 23 13"},
        {pyramid, "01 03 04 12 14 23 24 34 0123"},
        {prism, "01 02 03 12 14 25 34 35 45 0134 0235 1245"},
        {hexahedron, "01 03 04 12 15 23 26 37 45 47 56 67 0123 0145 0347 1256 2367 4567 01234567"},
        {prism, "01 12 02 03 14 25 34 45 35 0134 1245 0235"},
        {hexahedron, "01 12 23 03 04 15 26 37 45 56 67 47 01234567 0123 4567 0347 1256 0145 2367"}};
    const std::size_t corners = shapeOf(type).corners;
    const auto standard = nodeCornersOf(type).subspan(corners);
    std::vector<NodeOrder> orders;
    const auto add = [&](std::span<const CornerSet> listed) {
        NodeOrder& order = orders.emplace_back();
        for (const CornerSet place : standard)
            order.push_back(corners + (std::ranges::find(listed, place) - listed.begin()));
    };
    add(standard);
    for (auto [other, end] = others.equal_range(type); other != end; ++other)
        add(cornerSetsOf(other->second));
    return orders;
}

/// Cells with up to so many nodes are of second order, with some nodes in their faces and inside.
bool isAboveSecondOrder(CellType type, std::size_t nodes) {
    constexpr std::array<std::size_t, 7> most{3, 7, 9, 15, 19, 21, 27};
    return nodes > most[static_cast<std::size_t>(type)];
}

bool listsEdgeNodes(CellType type, std::span<const Index> nodes) {
    return std::ssize(nodes) >= serendipityNodesOf(type) && !isAboveSecondOrder(type, nodes.size());
}

/// The sum of the squared distances of a cell's first `count` mid nodes from their places on straight edges.
double misfitOf(CellType type, std::span<const Index> nodes, const NodeOrder& order, std::size_t count,
                std::span<const Point> points) {
    const int corners = shapeOf(type).corners;
    double sum = 0;
    for (std::size_t k = 0; k < count; ++k) {
        if (nodes[order[k]] == nodes.front())
            continue;
        const auto around = static_cast<unsigned>(nodeCornersOf(type)[corners + k]);
        Point offset{};
        for (unsigned rest = around; rest != 0; rest &= rest - 1)
            offset = offset +
                     1.0 / std::popcount(around) * (points[nodes[std::countr_zero(rest)]] - points[nodes[order[k]]]);
        sum += dot(offset, offset);
    }
    return sum;
}

std::size_t midNodesOf(CellType type, bool withCentres) {
    return (withCentres ? nodeCornersOf(type).size() : serendipityNodesOf(type)) - shapeOf(type).corners;
}

NodeOrder bestOrderOf(const Cells& listed, CellType type, bool withCentres, std::span<const Point> points) {
    constexpr int sample = 2000;
    return std::ranges::min(ordersOf(type), {}, [&](const NodeOrder& order) {
        double misfit = 0;
        for (Index cell = 0, seen = 0; cell < listed.size() && seen < sample; ++cell)
            if (listed.types[cell] == type && listsEdgeNodes(type, listed.nodesOf(cell))) {
                misfit += misfitOf(type, listed.nodesOf(cell), order, midNodesOf(type, withCentres), points);
                ++seen;
            }
        return misfit;
    });
}

} // namespace

ArrangedCells arrangeMidNodes(const Cells& listed, std::span<const Point> points, int dim) {
    ArrangedCells arranged{.haveCentres = true};
    for (Index cell = 0; cell < listed.size(); ++cell) {
        const CellType type = listed.types[cell];
        const auto nodes = listed.nodesOf(cell);
        if (shapeOf(type).dim != dim)
            continue;
        arranged.areSecondOrder = arranged.areSecondOrder || std::ssize(nodes) >= serendipityNodesOf(type);
        arranged.wereHigher = arranged.wereHigher || isAboveSecondOrder(type, nodes.size());
        if (midNodesOf(type, true) > midNodesOf(type, false) && nodes.size() != nodeCornersOf(type).size())
            arranged.haveCentres = false;
    }

    std::map<CellType, NodeOrder> orders;
    std::vector<Index> own;
    for (Index cell = 0; cell < listed.size(); ++cell) {
        const CellType type = listed.types[cell];
        const auto nodes = listed.nodesOf(cell);
        own.assign(listed[cell].begin(), listed[cell].end());
        if (shapeOf(type).dim == dim && listsEdgeNodes(type, nodes)) {
            if (!orders.contains(type))
                orders[type] = bestOrderOf(listed, type, arranged.haveCentres, points);
            for (const std::size_t position : std::span(orders[type]).first(midNodesOf(type, arranged.haveCentres)))
                own.push_back(nodes[position] == nodes.front() ? noNode : nodes[position]);
        }
        arranged.cells.add(type, own);
    }
    return arranged;
}

} // namespace residua
