#pragma once

// Tarjan's search on all cores at once, in two ways. Both take a graph in host memory, whose successors may be in any
// order, and throw Cancelled within a CancelScope.

#include "kernels/scc/slope.hpp"

#include <span>

namespace residua::scc {

/// A graph's arrays, as in a Digraph.
struct GraphView {
    std::span<const Index> start, targets;
    Index vertices() const { return static_cast<Index>(start.size() - 1); }
};

/// A component counts as large if it has one vertex in so many.
constexpr Index largeComponentShare = 64;

/// Each core searches from roots of its own, and skips the components that any has closed. That shares the work while
/// components are small. Fills in each vertex's label and returns true, or gives up once the cores mostly repeat each
/// other. On a slope it first cuts the graph into parts that keep the cores apart.
bool searchTogether(GraphView graph, Slope slope, std::span<Index> labels);

/// Each core searches only the vertices that it comes to first, and so finds pieces of the large components. Fills in
/// each vertex's leader, the smallest of its piece, and returns how many are not their own.
Index searchApart(GraphView graph, std::span<Index> leaders);

} // namespace residua::scc
