// What cutting an edge frees: the vertices that are then on no cycle.

#include "engine/components/cuts/cut.hpp"

#include "kernels/scc/tarjan.hpp"

#include <algorithm>
#include <numeric>

namespace residua {
namespace {

constexpr std::string_view countingStage = "Counting what the cut frees";

/// Successors in any order, which is all that Tarjan's algorithm needs.
Digraph unsortedGraph(Index vertices, std::span<const Digraph::Edge> edges) {
    Digraph graph{std::vector<Index>(std::size_t{1} + vertices), std::vector<Index>(edges.size())};
    for (const Digraph::Edge edge : edges)
        ++graph.start[edge.source];
    std::partial_sum(graph.start.begin(), graph.start.end(), graph.start.begin());
    for (const Digraph::Edge edge : edges)
        graph.targets[--graph.start[edge.source]] = edge.target;
    return graph;
}

/// Splits the component again without each of its entries in turn, as long as that is quick.
void countAlone(const Digraph& graph, const Components& components, std::span<EdgeCut::Entry> entries,
                std::int64_t& work, TaskControl& control) {
    const Index component = components.of[entries.front().edge.source], size = components.sizeOf(component);
    const auto local = [&](Index v) { return components.position[v] - components.start[component]; };
    Digraph part;
    std::vector<bool> hasLoop;
    for (const Index v : components.members(component)) {
        for (const Index next : graph.successors(v))
            if (components.of[next] == component)
                part.targets.push_back(local(next));
        part.start.push_back(part.edges());
        hasLoop.push_back(findEdge(graph, {v, v}).has_value());
    }
    const bool isQuick =
        std::ssize(entries) * part.edges() <= std::max<std::int64_t>(work, 4 * std::int64_t{part.edges()});
    work -= isQuick ? std::ssize(entries) * part.edges() : 0;
    for (EdgeCut::Entry& entry : entries) {
        const auto [source, target] = entry.edge;
        if (source == target)
            entry.frees = size == 1 ? 1 : 0;
        if (source == target || !isQuick)
            continue;
        control.report(countingStage, -1);
        Index& end = part.targets[*findEdge(part, {local(source), local(target)})];
        end = local(source); // a self-loop joins nothing
        std::vector<Index> sizes(size);
        for (const Index label : scc::tarjan(part))
            ++sizes[label];
        end = local(target);
        entry.frees = 0;
        for (Index v = 0; v < size; ++v)
            entry.frees += sizes[v] == 1 && !hasLoop[v] ? 1 : 0;
    }
}

/// Finds for each edge the entry after whose cutting it is on no cycle, by bisection on all edges at once: O(m log k)
/// for k entries. Components that outlast a range of entries are contracted.
class CutInTurn {
public:
    struct Edge {
        Digraph::Edge ends; ///< as contracted
        Digraph::Edge own;
        Index entry; ///< that cuts it; past the last if none does
    };

    CutInTurn(Index vertices, TaskControl& control) : freedBy(vertices, -1), control_(control) {}

    /// Of edges whose ends are together until one of the entries from `first` to `last` is cut.
    void bisect(std::span<Edge> edges, Index vertices, Index first, Index last) {
        if (edges.empty())
            return;
        if (first == last) {
            for (const Edge& edge : edges)
                for (const Index v : {edge.own.source, edge.own.target})
                    freedBy[v] = std::max(freedBy[v], first);
            return;
        }
        if (edges.size() > 1000)
            control_.report(countingStage, -1);
        const Index middle = std::midpoint(first, last);
        ends_.clear();
        for (const Edge& edge : edges)
            if (edge.entry > middle)
                ends_.push_back(edge.ends);
        const std::vector<Index> labels = scc::tarjan(unsortedGraph(vertices, ends_));
        const auto isLasting = [&](const Edge& edge) { return labels[edge.ends.source] == labels[edge.ends.target]; };
        // One that is cut by now, between vertices that stay together, never holds them.
        const auto rest =
            std::ranges::remove_if(edges, [&](const Edge& edge) { return edge.entry <= middle && isLasting(edge); });
        edges = edges.first(edges.size() - rest.size());
        const std::size_t lasting = edges.size() - std::ranges::partition(edges, isLasting).size();
        for (Edge& edge : edges.subspan(lasting))
            edge.ends = {labels[edge.ends.source], labels[edge.ends.target]};
        bisect(edges.first(lasting), renumber(edges.first(lasting), vertices), middle + 1, last);
        bisect(edges.subspan(lasting), renumber(edges.subspan(lasting), vertices), first, middle);
    }

    std::vector<Index> freedBy; ///< for each vertex; negative if it is on no cycle

private:
    /// Numbers the ends from 0, and returns how many they are.
    static Index renumber(std::span<Edge> edges, Index vertices) {
        std::vector<Index> numbers(vertices, -1);
        Index count = 0;
        for (Edge& edge : edges)
            for (Index* end : {&edge.ends.source, &edge.ends.target}) {
                if (numbers[*end] < 0)
                    numbers[*end] = count++;
                *end = numbers[*end];
            }
        return count;
    }

    std::vector<Digraph::Edge> ends_;
    TaskControl& control_;
};

void countInTurn(const Digraph& graph, const Components& components, std::span<EdgeCut::Entry> entries,
                 TaskControl& control) {
    const auto count = static_cast<Index>(entries.size());
    std::vector<Index> entryOf(graph.edges(), count);
    for (Index k = 0; k < count; ++k)
        entryOf[*findEdge(graph, entries[k].edge)] = k;
    CutInTurn turns(graph.vertices(), control);
    std::vector<CutInTurn::Edge> edges;
    for (Index v = 0, place = 0; v < graph.vertices(); ++v)
        for (const Index next : graph.successors(v))
            if (const Index entry = entryOf[place++]; next == v)
                turns.freedBy[v] = entry;
            else if (components.of[next] == components.of[v])
                edges.push_back({{v, next}, {v, next}, entry});
    turns.bisect(edges, graph.vertices(), 0, count - 1);
    for (const Index entry : turns.freedBy)
        if (entry >= 0)
            ++entries[entry].freesInTurn;
}

} // namespace

void countFreed(const Digraph& graph, const Components& components, EdgeCut& cut, TaskControl& control) {
    std::int64_t work = 50'000'000; // edges followed
    const auto componentOf = [&](const EdgeCut::Entry& entry) { return components.of[entry.edge.source]; };
    std::ranges::stable_sort(cut.entries, {}, componentOf);
    for (auto first = cut.entries.begin(); first != cut.entries.end();) {
        const auto end = std::ranges::upper_bound(first, cut.entries.end(), componentOf(*first), {}, componentOf);
        countAlone(graph, components, {first, end}, work, control);
        first = end;
    }
    std::ranges::stable_sort(cut.entries, {}, [](const EdgeCut::Entry& entry) {
        return std::tuple(entry.edge.source == entry.edge.target, -entry.frees, entry.weight);
    });
    countInTurn(graph, components, cut.entries, control);
}

} // namespace residua
