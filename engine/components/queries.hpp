#pragma once

// Questions about a graph whose components are known.

#include "engine/components/components.hpp"
#include "engine/model/graph.hpp"

#include <optional>
#include <string_view>

namespace residua {

/// The vertex of exactly that name; else the first whose name differs only in letter case, starts with the text, or
/// contains it.
std::optional<Index> findVertex(const Graph& graph, std::string_view text);

/// The paths between two vertices in both directions, which show whether they share a component. A path lists its
/// vertices, both ends included; it is empty if there is none.
struct RoundTrip {
    std::vector<Index> there, back;
    bool operator==(const RoundTrip&) const = default;
};

/// Shortest paths from `a` to `b` and back, which together are a shortest closed walk through both. If they are one
/// vertex, `there` is a shortest cycle through it.
RoundTrip shortestRoundTrip(const Digraph& graph, const Components& components, Index a, Index b,
                            TaskControl& control = TaskControl::none());

/// A shortest cycle through a vertex of the largest component, or else a self-loop; empty if the graph has no cycle.
std::vector<Index> someCycle(const Digraph& graph, const Components& components);
bool hasCycle(const Digraph& graph, const Components& components);

/// The edges that leave a vertex, and then those that enter it.
std::vector<Digraph::Edge> edgesAt(const Digraph& graph, Index vertex);
/// The edges between a path's vertices.
std::vector<Digraph::Edge> edgesAlong(std::span<const Index> path);

/// An order of the vertices that keeps each component in its place.
struct BlockOrder {
    std::span<const Index> order, position;
};

/// A square of the adjacency matrix in block-triangular order, in places of that order.
struct MatrixWindow {
    Index firstRow = 0, firstColumn = 0, span = 0;
    bool operator==(const MatrixWindow&) const = default;
};

struct DensityImage {
    MatrixWindow window;
    int side = 0;
    std::vector<Index> counts; ///< edges in each cell, row by row
};

/// The image has `mostCells` cells a side, or one for each vertex if those are fewer.
DensityImage densityImage(const Digraph& graph, BlockOrder blocks, MatrixWindow window, int mostCells,
                          TaskControl& control = TaskControl::none());

} // namespace residua
