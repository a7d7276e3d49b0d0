#include "engine/components/names.hpp"

#include "engine/base/input_error.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <unordered_map>

namespace residua {
namespace {

std::string prefixOf(const Graph& graph, const auto& vertices) {
    constexpr std::string_view separators = "./\\:", weakSeparators = "_- ";
    if (graph.names.empty() || std::ranges::size(vertices) < 2)
        return {};
    const auto lengthOf = [&](Index v) { return graph.names[v].size(); };
    std::string_view shared = graph.names[std::ranges::max(vertices, {}, lengthOf)];
    for (const Index v : vertices) {
        const std::string& name = graph.names[v];
        const std::size_t alike = std::ranges::mismatch(shared, name).in1 - shared.begin();
        // A package shares the prefix of its own modules.
        const bool isParent =
            alike == name.size() && alike < shared.size() && separators.find(shared[alike]) != std::string_view::npos;
        shared = shared.substr(0, isParent ? shared.find_first_not_of(shared[alike], alike) : alike);
        if (shared.empty())
            return {};
    }
    const std::size_t last = shared.find_last_of(separators);
    const bool isDecimal = shared.find_first_not_of("0123456789.-") == std::string_view::npos;
    return std::string(shared.substr(
        0, isDecimal ? 0 : (last != std::string_view::npos ? last : shared.find_last_of(weakSeparators)) + 1));
}

/// A path's file has a dot too, so dots part the names only where the others are rare.
std::string_view separatorOf(const Graph& graph) {
    const auto namesWith = [&](std::string_view separator) {
        return std::ranges::count_if(
            graph.names, [&](const std::string& name) { return name.find(separator) != std::string::npos; });
    };
    const auto dotted = namesWith(".");
    for (const std::string_view separator : {"/", "::", "\\"})
        if (4 * namesWith(separator) > dotted)
            return separator;
    return ".";
}

/// Separators at the start, or in a run, make no empty parts.
std::string_view firstParts(std::string_view name, std::string_view separator, int depth) {
    std::size_t end = 0;
    for (; depth > 0 && end != std::string_view::npos; --depth)
        end = name.find(separator, name.find_first_not_of(separator, end));
    return name.substr(0, end);
}

struct PrefixGroups {
    std::vector<Index> of, sizes;
    std::vector<std::string_view> names;
};

PrefixGroups prefixGroups(const Graph& graph, std::string_view separator, int depth) {
    PrefixGroups groups;
    std::unordered_map<std::string_view, Index> numbers;
    for (const std::string& name : graph.names) {
        const auto [known, isNew] = numbers.try_emplace(firstParts(name, separator, depth), std::ssize(numbers));
        if (isNew) {
            groups.names.push_back(known->first);
            groups.sizes.push_back(0);
        }
        groups.of.push_back(known->second);
        ++groups.sizes[known->second];
    }
    return groups;
}

} // namespace

ShortNames::ShortNames(const Graph& graph)
    : graph_(&graph), prefix_(prefixOf(graph, std::views::iota(0, graph.adjacency.vertices()))) {}

ShortNames::ShortNames(const Graph& graph, std::span<const Index> vertices)
    : graph_(&graph), prefix_(prefixOf(graph, vertices)) {}

std::string ShortNames::operator()(Index vertex) const {
    const std::string name = graph_->nameOf(vertex);
    return name.size() > prefix_.size() && name.starts_with(prefix_) ? name.substr(prefix_.size()) : name;
}

std::vector<Grouping> groupingsOf(const Graph& graph) {
    constexpr int deepest = 16;
    const std::string_view separator = separatorOf(graph);
    std::vector<Grouping> found;
    for (int depth = 1; depth <= deepest; ++depth) {
        const PrefixGroups groups = prefixGroups(graph, separator, depth);
        const auto count = static_cast<Index>(groups.names.size());
        if (5 * groups.names.size() >= 4 * graph.names.size())
            break;
        if (count > (found.empty() ? 1 : found.back().groups))
            found.push_back({depth, count,
                             std::string(groups.names[std::ranges::max_element(groups.sizes) - groups.sizes.begin()])});
    }
    return found;
}

Graph groupByPrefix(const Graph& graph, int depth) {
    if (graph.names.empty() && graph.adjacency.vertices() > 0)
        throw InputError("Only vertices with names such as a.b.c or a/b/c can be grouped; these are numbered.");
    const PrefixGroups groups = prefixGroups(graph, separatorOf(graph), depth);
    const auto joined = [&](Digraph::Edge edge) {
        return Digraph::Edge{groups.of[edge.source], groups.of[edge.target]};
    };
    Graph grouped;
    grouped.directed = graph.directed;
    grouped.names.assign(groups.names.begin(), groups.names.end());
    GraphAttribute& sizes = grouped.vertexAttributes.emplace_back("vertices");
    for (Index group = 0; group < std::ssize(groups.sizes); ++group)
        sizes.set(group, std::to_string(groups.sizes[group]));

    std::vector<Digraph::Edge> edges = allEdges(graph.adjacency), between;
    for (const Digraph::Edge edge : edges)
        if (groups.of[edge.source] != groups.of[edge.target])
            between.push_back(joined(edge));
    grouped.adjacency = Digraph::fromEdges(static_cast<Index>(groups.names.size()), between);
    std::vector<Index> uncounted(grouped.adjacency.edges());
    for (const Digraph::Edge edge : between)
        ++uncounted[*findEdge(grouped.adjacency, edge)];

    // The file's edges stay listed, so that they keep their attributes.
    GraphAttribute counts{std::string(groupedEdges)}, origins{"stands for"};
    const ShortNames names(graph);
    for (const Digraph::Edge edge : graph.listedEdges.empty() ? edges : graph.listedEdges) {
        const auto item = static_cast<Index>(grouped.listedEdges.size());
        if (const auto place = findEdge(grouped.adjacency, grouped.listedEdges.emplace_back(joined(edge)))) {
            origins.set(item, names(edge.source) + " → " + names(edge.target));
            if (const Index count = std::exchange(uncounted[*place], 0); count > 0)
                counts.set(item, std::to_string(count));
        }
    }
    if (!between.empty())
        grouped.edgeAttributes = {std::move(counts), std::move(origins)};
    grouped.edgeAttributes.insert(grouped.edgeAttributes.end(), graph.edgeAttributes.begin(),
                                  graph.edgeAttributes.end());
    return grouped;
}

} // namespace residua
