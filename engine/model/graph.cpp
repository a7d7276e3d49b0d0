#include "engine/model/graph.hpp"

#include <algorithm>

namespace residua {

void GraphAttribute::set(Index item, std::string_view value) {
    if (!items.empty() && items.back() == item) {
        items.pop_back();
        ends.pop_back();
        text.resize(ends.empty() ? 0 : ends.back());
    }
    if (value.empty())
        return;
    items.push_back(item);
    text += value;
    ends.push_back(std::ssize(text));
}

std::string_view GraphAttribute::at(std::size_t k) const {
    return {text.data() + (k > 0 ? ends[k - 1] : 0), text.data() + ends[k]};
}

std::string_view GraphAttribute::valueOf(Index item) const {
    const auto found = std::ranges::lower_bound(items, item);
    return found != items.end() && *found == item ? at(found - items.begin()) : std::string_view();
}

std::optional<Index> findEdge(const Digraph& graph, Digraph::Edge edge) {
    const auto successors = graph.successors(edge.source);
    const auto found = std::ranges::lower_bound(successors, edge.target);
    if (found == successors.end() || *found != edge.target)
        return std::nullopt;
    return graph.start[edge.source] + static_cast<Index>(found - successors.begin());
}

std::vector<Digraph::Edge> allEdges(const Digraph& graph) {
    std::vector<Digraph::Edge> edges;
    edges.reserve(graph.targets.size());
    for (Index v = 0; v < graph.vertices(); ++v)
        for (const Index next : graph.successors(v))
            edges.push_back({v, next});
    return edges;
}

} // namespace residua
