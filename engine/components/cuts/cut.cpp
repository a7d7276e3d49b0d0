// A cut is the edges that point back in some order of the vertices, so the search is for the best order.

#include "engine/components/cuts/cut.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/room.hpp"
#include "engine/components/attributes.hpp"
#include "engine/components/cuts/cycles.hpp"
#include "engine/components/cuts/integer_program.hpp"
#include "engine/components/cuts/orders.hpp"
#include "engine/components/names.hpp"
#include "engine/components/queries.hpp"
#include "kernels/base/stopwatch.hpp"
#include "kernels/scc/tarjan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace residua::cuts {
namespace {

// The work of each stage on the whole graph, in edges followed. Unlike a time, it gives the same cut on any machine.
constexpr double annealingWork = 2e7, packingWork = 6e7, sparingWork = 2e7;

Components componentsOf(const Digraph& graph, TaskControl& control) {
    return numberComponents(graph, scc::tarjan(graph, control), control);
}

std::vector<double> weightsToCut(const Graph& graph, const GraphEdits& edits, TaskControl& control) {
    std::vector<double> weights = edgeWeights(graph, weightOf(edits));
    std::vector<Digraph::Edge> kept;
    for (const Digraph::Edge edge : groupedEnds(graph, edits.kept))
        if (const auto place = findEdge(graph.adjacency, edge)) {
            weights[*place] = uncuttable;
            kept.push_back(edge);
        }
    if (kept.empty())
        return weights;
    const Digraph protectedPart = Digraph::fromEdges(graph.adjacency.vertices(), kept);
    std::string names;
    for (const Index v : someCycle(protectedPart, componentsOf(protectedPart, control)))
        names += (names.empty() ? "" : " → ") + graph.nameOf(v);
    if (!names.empty())
        throw InputError(fmt::format("No cut can break the cycle {}, since all its edges are protected.", names));
    return weights;
}

/// The edges that lie on cycles.
struct Tangles {
    std::vector<WeightedEdge> edges;
    /// Of two opposite edges one points back, so the lighter one's weight is taken off both. These are what is left.
    std::vector<WeightedEdge> reduced;
    double loops = 0; ///< the weight of the self-loops
};

Tangles tanglesOf(const Digraph& graph, const Components& components, const std::vector<double>& weights) {
    Tangles tangles;
    for (Index v = 0, place = 0; v < graph.vertices(); ++v)
        for (const Index next : graph.successors(v)) {
            const double weight = weights[place++];
            if (next == v)
                tangles.loops += weight;
            if (next == v || components.of[next] != components.of[v])
                continue;
            const auto opposite = findEdge(graph, {next, v});
            const double shared = opposite ? std::min(weight, weights[*opposite]) : 0;
            tangles.edges.push_back({v, next, weight});
            if (weight > shared)
                tangles.reduced.push_back({v, next, weight - shared});
        }
    return tangles;
}

/// `share` is the graph's part of all the work.
Bounds quickBounds(const WeightedGraph& graph, double share, TaskControl& control) {
    constexpr double fewestPasses = 4, mostPasses = 300, heat = 2.5;
    constexpr int coldPasses = 40;
    Bounds bounds{greedyOrder(graph, graph.weights(), control)};
    bounds.areWhole = std::ranges::all_of(
        graph.edges(), [](const WeightedEdge& edge) { return edge.weight == std::floor(edge.weight); });
    bounds.lightest = std::ranges::min(graph.edges(), {}, &WeightedEdge::weight).weight;
    const auto edges = static_cast<double>(graph.edges().size());
    const auto passes = static_cast<int>(
        std::clamp(std::min(share * annealingWork / (edges + graph.vertices()), edges), fewestPasses, mostPasses));
    // Heat that has no time to fade does harm.
    anneal(graph, bounds.order, std::min(passes, coldPasses), 0, control);
    if (passes > 3 * coldPasses)
        anneal(graph, bounds.order, passes - coldPasses, heat, control);
    bounds.upper = graph.costOf(bounds.order);
    bounds.prove(
        packCycles(graph, graph.backEdges(bounds.order), std::llround(share * packingWork + 8 * edges), control));
    return bounds;
}

/// The best order that it finds, and by how much the lightest cut may be lighter. Each component is a problem apart.
std::pair<std::vector<Index>, double> bestOrder(Index vertices, const std::vector<WeightedEdge>& edges,
                                                const std::function<double()>& secondsLeft, TaskControl& control) {
    constexpr std::size_t mostForProgram = 200'000; // edges
    std::vector<Digraph::Edge> ends(edges.size());
    std::ranges::transform(edges, ends.begin(),
                           [](const WeightedEdge& edge) { return Digraph::Edge{edge.source, edge.target}; });
    const Components parts = componentsOf(Digraph::fromEdges(vertices, ends), control);
    std::vector<std::vector<WeightedEdge>> edgesOf(parts.count());
    double total = 0;
    for (const auto& [source, target, weight] : edges)
        if (const Index part = parts.of[source]; part == parts.of[target]) {
            edgesOf[part].push_back(
                {parts.position[source] - parts.start[part], parts.position[target] - parts.start[part], weight});
            ++total;
        }

    std::vector<Index> order = parts.order;
    double gap = 0;
    const auto take = [&](Index part, const Bounds& bounds) {
        std::ranges::transform(bounds.order, order.begin() + parts.start[part],
                               [&](Index k) { return parts.members(part)[k]; });
        gap += bounds.upper - bounds.lower;
    };
    std::vector<std::pair<Index, Bounds>> open;
    for (Index part = 0; part < parts.count(); ++part) {
        if (edgesOf[part].empty())
            continue;
        const double share = static_cast<double>(edgesOf[part].size()) / total;
        Bounds bounds = quickBounds({parts.sizeOf(part), edgesOf[part]}, share, control);
        if (bounds.areMet() || edgesOf[part].size() > mostForProgram)
            take(part, bounds);
        else
            open.emplace_back(part, std::move(bounds));
    }
    // The small ones go first, and none takes all the time from those after it.
    std::ranges::stable_sort(open, {}, [&](const auto& each) { return edgesOf[each.first].size(); });
    for (auto& [part, bounds] : open) {
        if (const double seconds = secondsLeft(); seconds > 0)
            narrowBounds({parts.sizeOf(part), edgesOf[part]}, bounds, part == open.back().first ? seconds : seconds / 2,
                         control);
        take(part, bounds);
    }
    return {std::move(order), gap};
}

} // namespace
} // namespace residua::cuts

namespace residua {

EdgeCut findCut(const Decomposition& split, double seconds, const EdgeCut* earlier, TaskControl& control) {
    constexpr double bytesAnEdge = 220;
    const Stopwatch watch;
    const Digraph& adjacency = split.graph->adjacency;
    const Components& components = *split.components;
    control.report(cuts::stage, -1);
    requireRoom(adjacency.edges(), bytesAnEdge * adjacency.edges());
    cuts::Tangles tangles =
        cuts::tanglesOf(adjacency, components, cuts::weightsToCut(*split.graph, split.edits, control));
    auto [order, gap] =
        cuts::bestOrder(adjacency.vertices(), tangles.reduced, [&] { return seconds - watch.seconds(); }, control);

    const cuts::WeightedGraph graph(adjacency.vertices(), std::move(tangles.edges));
    const double found = graph.costOf(order);
    if (earlier != nullptr && earlier->order.size() == order.size() && graph.costOf(earlier->order) <= found)
        order = earlier->order;
    cuts::spareNeedless(graph, order, std::llround(cuts::sparingWork), control);
    std::ranges::stable_sort(order, {}, [&](Index v) { return components.of[v]; });
    return cutOfOrder(split, std::move(order), gap == 0 ? cuts::uncuttable : tangles.loops + found - gap, control);
}

EdgeCut cutOfOrder(const Decomposition& split, std::vector<Index> order, double lowerBound, TaskControl& control) {
    const Digraph& graph = split.graph->adjacency;
    const std::vector<double> weights = edgeWeights(*split.graph, weightOf(split.edits));
    EdgeCut cut;
    cut.position = cuts::positionsIn(order);
    cut.order = std::move(order);
    for (Index v = 0, place = 0; v < graph.vertices(); ++v)
        for (const Index next : graph.successors(v))
            if (const double weight = weights[place++]; cut.has({v, next})) {
                cut.entries.push_back({{v, next}, weight});
                cut.weight += weight;
            }
    cut.lowerBound = std::min(lowerBound, cut.weight);
    countFreed(graph, *split.components, cut, control);
    return cut;
}

} // namespace residua
