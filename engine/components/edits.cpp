#include "engine/components/edits.hpp"

#include "engine/base/input_error.hpp"
#include "engine/components/names.hpp"

#include <algorithm>

namespace residua {

EdgeMark GraphEdits::markOf(Digraph::Edge edge) const {
    return std::ranges::count(removed, edge) > 0 ? EdgeMark::removed
           : std::ranges::count(kept, edge) > 0  ? EdgeMark::kept
                                                 : EdgeMark::none;
}

void GraphEdits::mark(Digraph::Edge edge, EdgeMark how) {
    std::erase(removed, edge);
    std::erase(kept, edge);
    if (how != EdgeMark::none)
        (how == EdgeMark::removed ? removed : kept).push_back(edge);
}

std::shared_ptr<const Graph> editedGraph(const std::shared_ptr<const Graph>& given, const GraphEdits& edits) {
    const auto grouped =
        edits.groupDepth > 0 ? std::make_shared<const Graph>(groupByPrefix(*given, edits.groupDepth)) : given;
    const Index vertices = grouped->adjacency.vertices();
    const auto isLacked = [&](Index v) { return v < 0 || v >= vertices; };
    const auto hasLackedEnd = [&](Digraph::Edge edge) { return isLacked(edge.source) || isLacked(edge.target); };
    if ((edits.initial && isLacked(*edits.initial)) || std::ranges::any_of(edits.removed, hasLackedEnd) ||
        std::ranges::any_of(edits.kept, hasLackedEnd))
        throw InputError("The edits name a vertex that the graph lacks.");
    if (edits.removed.empty() && !edits.initial)
        return grouped;

    Graph graph = *grouped;
    if (edits.initial)
        graph.initial = edits.initial;
    std::vector<Digraph::Edge> removed = edits.removed, edges = allEdges(graph.adjacency);
    std::ranges::sort(removed);
    std::erase_if(edges, [&](Digraph::Edge edge) { return std::ranges::binary_search(removed, edge); });
    graph.adjacency = Digraph::fromEdges(vertices, edges);
    return std::make_shared<const Graph>(std::move(graph));
}

} // namespace residua
