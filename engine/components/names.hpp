#pragma once

// Names that have parts, such as a.b.c, a/b/c or a::b::c.

#include "engine/model/graph.hpp"

namespace residua {

/// The vertices' names without the prefix that they all share. The graph must outlive it.
class ShortNames {
public:
    explicit ShortNames(const Graph& graph);
    /// Drops what these vertices share.
    ShortNames(const Graph& graph, std::span<const Index> vertices);
    ShortNames(const Graph& graph, std::string prefix) : graph_(&graph), prefix_(std::move(prefix)) {}

    /// Empty, or up to and including a separator. A vertex that is called just that keeps its whole name.
    const std::string& prefix() const { return prefix_; }
    std::string operator()(Index vertex) const;

private:
    const Graph* graph_;
    std::string prefix_;
};

/// A way to group a graph.
struct Grouping {
    int depth;
    Index groups;
    std::string example; ///< the largest group's name
};

/// Those that leave several groups, but clearly fewer than there are vertices. Each has more than the one before.
std::vector<Grouping> groupingsOf(const Graph& graph);

/// The edges' attribute in which a grouped graph counts the edges that each stands for.
constexpr std::string_view groupedEdges = "edges";

/// A vertex for all whose names agree in their first `depth` parts, and the edges between those. Throws InputError if
/// the vertices have no names.
Graph groupByPrefix(const Graph& graph, int depth);

} // namespace residua
