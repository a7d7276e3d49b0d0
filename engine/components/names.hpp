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

/// A vertex for all whose names agree in their first `depth` parts, whatever parts them, and the edges between those.
/// Throws InputError if the vertices have no names.
Graph groupByPrefix(const std::shared_ptr<const Graph>& given, int depth);

/// The graph that has the file's own vertices, which edits name: this one, unless it is grouped.
inline const Graph& ungroupedOf(const Graph& graph) {
    return graph.ungrouped ? *graph.ungrouped : graph;
}
const Graph& ungroupedOf(const Graph&&) = delete;
/// The ends, in this graph, of some of the file's edges. Those within a group are left out.
std::vector<Digraph::Edge> groupedEnds(const Graph& graph, std::span<const Digraph::Edge> edges);
/// For each of some edges of this graph, the file's edges that it stands for.
std::vector<std::vector<Digraph::Edge>> edgesBehind(const Graph& graph, std::span<const Digraph::Edge> edges);
/// The first of the file's vertices that a vertex of this graph stands for.
Index vertexBehind(const Graph& graph, Index vertex);

} // namespace residua
