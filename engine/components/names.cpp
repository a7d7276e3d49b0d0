#include "engine/components/names.hpp"

#include "engine/base/input_error.hpp"

#include <algorithm>
#include <map>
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

struct NameStart {
    std::string_view written;
    std::string parts; ///< the same whatever separates them
};

/// A dot in a folder's name, as in example.org/a, parts nothing. The folder "." and empty parts do not count.
NameStart firstParts(std::string_view name, int depth) {
    const std::size_t file = name.find_last_of("/\\") + 1;
    NameStart start;
    for (std::size_t first = 0, k = 0; k <= name.size() && depth > 0; ++k) {
        const bool isScope = name.substr(k).starts_with("::");
        if (k < name.size() && !isScope && name[k] != '/' && name[k] != '\\' && (name[k] != '.' || k < file))
            continue;
        if (const std::string_view part = name.substr(first, k - first); !part.empty() && part != ".") {
            start.written = name.substr(0, k);
            start.parts.append(part).push_back('/');
            --depth;
        }
        k += isScope ? 1 : 0;
        first = k + 1;
    }
    return start.parts.empty() ? NameStart{name, std::string(name)} : start;
}

struct PrefixGroups {
    std::vector<Index> of, sizes;
    std::vector<std::string_view> names;
};

PrefixGroups prefixGroups(const Graph& graph, int depth) {
    PrefixGroups groups;
    std::unordered_map<std::string, Index> numbers;
    for (const std::string& name : graph.names) {
        NameStart start = firstParts(name, depth);
        const auto [known, isNew] = numbers.try_emplace(std::move(start.parts), std::ssize(numbers));
        if (isNew) {
            groups.names.push_back(start.written);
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
    std::vector<Grouping> found;
    for (int depth = 1; depth <= deepest; ++depth) {
        const PrefixGroups groups = prefixGroups(graph, depth);
        const auto count = static_cast<Index>(groups.names.size());
        if (5 * groups.names.size() >= 4 * graph.names.size())
            break;
        if (count > (found.empty() ? 1 : found.back().groups))
            found.push_back({depth, count,
                             std::string(groups.names[std::ranges::max_element(groups.sizes) - groups.sizes.begin()])});
    }
    return found;
}

Graph groupByPrefix(const std::shared_ptr<const Graph>& given, int depth) {
    const Graph& graph = *given;
    if (graph.names.empty() && graph.adjacency.vertices() > 0)
        throw InputError("Only vertices with names such as a.b.c or a/b/c can be grouped; these are numbered.");
    const PrefixGroups groups = prefixGroups(graph, depth);
    const auto joined = [&](Digraph::Edge edge) {
        return Digraph::Edge{groups.of[edge.source], groups.of[edge.target]};
    };
    Graph grouped;
    grouped.directed = graph.directed;
    grouped.ungrouped = given;
    grouped.groupOf = groups.of;
    if (graph.initial)
        grouped.initial = groups.of[*graph.initial];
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

    // The file's edges stay listed, so that they keep their attributes. One that was removed is listed as a self-loop,
    // which no group has.
    GraphAttribute counts{std::string(groupedEdges)}, origins{"stands for"};
    const ShortNames names(graph);
    for (const Digraph::Edge edge : graph.listedEdges.empty() ? edges : graph.listedEdges) {
        const auto item = static_cast<Index>(grouped.listedEdges.size());
        grouped.listedEdges.push_back(
            joined({edge.source, findEdge(graph.adjacency, edge) ? edge.target : edge.source}));
        if (const auto place = findEdge(grouped.adjacency, grouped.listedEdges.back())) {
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

std::vector<Digraph::Edge> groupedEnds(const Graph& graph, std::span<const Digraph::Edge> edges) {
    if (!graph.ungrouped)
        return {edges.begin(), edges.end()};
    std::vector<Digraph::Edge> ends;
    for (const auto [source, target] : edges)
        if (graph.groupOf[source] != graph.groupOf[target])
            ends.push_back({graph.groupOf[source], graph.groupOf[target]});
    return ends;
}

std::vector<std::vector<Digraph::Edge>> edgesBehind(const Graph& graph, std::span<const Digraph::Edge> edges) {
    std::map<Digraph::Edge, std::vector<Digraph::Edge>> found;
    for (const Digraph::Edge edge : edges)
        found[edge] = graph.ungrouped ? std::vector<Digraph::Edge>() : std::vector{edge};
    for (Index v = 0; v < std::ssize(graph.groupOf) && !edges.empty(); ++v)
        for (const Index next : graph.ungrouped->adjacency.successors(v))
            if (const auto wanted = found.find({graph.groupOf[v], graph.groupOf[next]}); wanted != found.end())
                wanted->second.push_back({v, next});
    std::vector<std::vector<Digraph::Edge>> behind(edges.size());
    std::ranges::transform(edges, behind.begin(), [&](Digraph::Edge edge) { return found[edge]; });
    return behind;
}

Index vertexBehind(const Graph& graph, Index vertex) {
    return graph.ungrouped ? static_cast<Index>(std::ranges::find(graph.groupOf, vertex) - graph.groupOf.begin())
                           : vertex;
}

} // namespace residua
