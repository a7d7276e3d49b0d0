#include "engine/components/edits.hpp"

#include "engine/base/input_error.hpp"
#include "engine/components/names.hpp"

#include <algorithm>
#include <iterator>

namespace residua {

namespace {

auto isAmong(std::span<const Digraph::Edge> edges) {
    std::vector<Digraph::Edge> sorted(edges.begin(), edges.end());
    std::ranges::sort(sorted);
    return [all = std::move(sorted)](Digraph::Edge edge) { return std::ranges::binary_search(all, edge); };
}

} // namespace

EdgeMark GraphEdits::markOf(std::span<const Digraph::Edge> edges) const {
    const auto isMeant = isAmong(edges);
    return std::ranges::any_of(removed, isMeant) ? EdgeMark::removed
           : std::ranges::any_of(kept, isMeant)  ? EdgeMark::kept
                                                 : EdgeMark::none;
}

void GraphEdits::mark(std::span<const Digraph::Edge> edges, EdgeMark how) {
    const auto isMeant = isAmong(edges);
    std::erase_if(removed, isMeant);
    std::erase_if(kept, isMeant);
    if (how != EdgeMark::none)
        std::ranges::copy(edges, std::back_inserter(how == EdgeMark::removed ? removed : kept));
}

std::shared_ptr<const Graph> editedGraph(const std::shared_ptr<const Graph>& given, const GraphEdits& edits) {
    const Index vertices = given->adjacency.vertices();
    const auto isLacked = [&](Index v) { return v < 0 || v >= vertices; };
    const auto hasLackedEnd = [&](Digraph::Edge edge) { return isLacked(edge.source) || isLacked(edge.target); };
    if ((edits.initial && isLacked(*edits.initial)) || std::ranges::any_of(edits.removed, hasLackedEnd) ||
        std::ranges::any_of(edits.kept, hasLackedEnd))
        throw InputError("The edits name a vertex that the graph lacks.");

    std::shared_ptr<const Graph> edited = given;
    if (!edits.removed.empty() || edits.initial) {
        Graph graph = *given;
        if (edits.initial)
            graph.initial = edits.initial;
        std::vector<Digraph::Edge> edges = allEdges(graph.adjacency);
        std::erase_if(edges, isAmong(edits.removed));
        graph.adjacency = Digraph::fromEdges(vertices, edges);
        edited = std::make_shared<const Graph>(std::move(graph));
    }
    return edits.groupDepth > 0 ? std::make_shared<const Graph>(groupByPrefix(edited, edits.groupDepth)) : edited;
}

} // namespace residua
