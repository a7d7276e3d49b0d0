#include "engine/study/contents/contents.hpp"

namespace residua::saved {

void transferEdges(const Node& parent, std::string_view key, std::vector<Digraph::Edge>& edges) {
    if (!isThere(parent, key, !edges.empty()))
        return;
    auto& pairs = parent.scratch<std::array<Index, 2>>();
    for (const auto [source, target] : edges)
        pairs.push_back({source, target});
    parent[key].numbers(pairs);
    for (std::size_t k = edges.size(); k < pairs.size(); ++k)
        edges.push_back({pairs[k][0], pairs[k][1]});
}

static void transferAttribute(const Node& node, GraphAttribute& attribute, std::int64_t items) {
    auto& text = node.scratch<std::uint8_t>();
    text.assign(attribute.text.begin(), attribute.text.end());
    field(node, "name", attribute.name);
    field(node, "type", attribute.type);
    numbers(node, "items", attribute.items);
    numbers(node, "ends", attribute.ends);
    numbers(node, "text", text);
    if (!node.reading())
        return;
    attribute.text.assign(text.begin(), text.end());
    node.require(areWithin(attribute.items, 0, items) &&
                     std::ranges::adjacent_find(attribute.items, std::greater_equal{}) == attribute.items.end(),
                 "has items out of range or out of order");
    node.require(!attribute.ends.empty() && attribute.ends.size() == attribute.items.size() && attribute.ends[0] >= 0 &&
                     std::ranges::is_sorted(attribute.ends) && attribute.ends.back() == std::ssize(text),
                 "has a value outside its text");
}

void transferAttributes(const Node& node, Graph& graph) {
    const Index vertices = graph.adjacency.vertices();
    const auto isVertex = [&](Index v) { return v >= 0 && v < vertices; };
    field(node, "initial", graph.initial);
    transferEdges(node, "listed_edges", graph.listedEdges);
    node.require(
        (!graph.initial || isVertex(*graph.initial)) &&
            std::ranges::all_of(graph.listedEdges,
                                [&](Digraph::Edge edge) { return isVertex(edge.source) && isVertex(edge.target); }),
        "names a vertex that there is not");
    list(node, "vertex_attributes", graph.vertexAttributes,
         [&](const Node& item, GraphAttribute& attribute) { transferAttribute(item, attribute, vertices); });
    list(node, "edge_attributes", graph.edgeAttributes, [&](const Node& item, GraphAttribute& attribute) {
        transferAttribute(item, attribute, std::ssize(graph.listedEdges));
    });
}

} // namespace residua::saved
