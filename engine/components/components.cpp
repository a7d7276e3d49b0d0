#include "engine/components/components.hpp"

#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/loops_host.hpp"
#include "kernels/sparse/compress.hpp"
#include "kernels/sparse/disjoint_sets.hpp"

#include <map>
#include <numeric>
#include <ranges>

namespace residua {
namespace {

using Edges = std::vector<Digraph::Edge>;
constexpr std::string_view stage = "Numbering the components";

Edges edgesBetween(const Digraph& graph, const std::vector<Index>& componentOf, TaskControl& control) {
    constexpr std::int64_t chunk = 1024, portion = 256;
    const std::int64_t chunks = divideUp(graph.vertices(), chunk);
    Edges edges;
    for (std::int64_t first = 0; first < chunks; first += portion) {
        control.report(stage, 0.5 * static_cast<double>(first) / static_cast<double>(chunks));
        std::vector<Edges> found(std::min(portion, chunks - first));
        host::forChunks(std::ssize(found), graph.edges(), [&](std::int64_t k) {
            const auto end = static_cast<Index>(std::min<std::int64_t>(graph.vertices(), (first + k + 1) * chunk));
            for (auto v = static_cast<Index>((first + k) * chunk); v < end; ++v)
                for (const Index next : graph.successors(v))
                    if (componentOf[next] != componentOf[v])
                        found[k].push_back({componentOf[v], componentOf[next]});
        });
        for (const Edges& some : found)
            edges.insert(edges.end(), some.begin(), some.end());
    }
    return edges;
}

std::vector<Index> countPredecessors(const Digraph& graph) {
    std::vector<Index> counts(graph.vertices());
    for (const Index target : graph.targets)
        ++counts[target];
    return counts;
}

/// Kahn's order: layer by layer.
std::vector<Index> topologicalOrder(const Digraph& acyclic) {
    std::vector<Index> waitsFor = countPredecessors(acyclic), order;
    order.reserve(waitsFor.size());
    for (Index v = 0; v < acyclic.vertices(); ++v)
        if (waitsFor[v] == 0)
            order.push_back(v);
    for (std::size_t k = 0; k < order.size(); ++k) {
        checkCancelAt(static_cast<std::int64_t>(k));
        for (const Index next : acyclic.successors(order[k]))
            if (--waitsFor[next] == 0)
                order.push_back(next);
    }
    return order;
}

/// For each vertex, one that stands for all that it is connected to, with the edges or against them.
std::vector<Index> islandsOf(const Digraph& graph) {
    DisjointSets islands(graph.vertices());
    for (Index v = 0; v < graph.vertices(); ++v) {
        checkCancelAt(v);
        for (const Index next : graph.successors(v))
            islands.join(v, next);
    }
    return std::move(islands).labels();
}

std::vector<BowTiePart> bowTie(const Digraph& acyclic, const std::vector<Index>& order,
                               const std::vector<Index>& islands, Index core) {
    std::vector<BowTiePart> parts(order.size(), BowTiePart::tendrils);
    parts[core] = BowTiePart::core;
    for (const Index v : order) {
        checkCancelAt(v);
        if (v == core || parts[v] == BowTiePart::out)
            for (const Index next : acyclic.successors(v))
                parts[next] = BowTiePart::out;
    }
    for (const Index v : std::views::reverse(order)) {
        checkCancelAt(v);
        if (islands[v] != islands[core])
            parts[v] = BowTiePart::apart;
        for (const Index next : acyclic.successors(v))
            if (next == core || parts[next] == BowTiePart::in)
                parts[v] = BowTiePart::in;
    }
    return parts;
}

/// Each vertex's final number: by part of the bow tie, then by island. No edge leads to an earlier part or to another
/// island, so the order stays topological.
std::vector<Index> numberByBowTie(const Digraph& acyclic, Index core, Components& result) {
    const std::vector<Index> order = topologicalOrder(acyclic), islands = islandsOf(acyclic);
    const std::vector<BowTiePart> parts = bowTie(acyclic, order, islands, core);
    const auto bucketOf = [&](Index v) {
        return static_cast<std::size_t>(parts[v]) + (parts[v] == BowTiePart::apart ? islands[v] : 0);
    };
    std::vector<Index> next(order.size() + bowTieParts), numbers(order.size());
    for (const Index v : order)
        ++next[bucketOf(v) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    std::copy_n(next.begin(), bowTieParts, result.partStart.begin());
    result.partStart.back() = acyclic.vertices();
    for (const Index v : order)
        numbers[v] = next[bucketOf(v)]++;
    return numbers;
}

void sortVertices(Components& result, Index count) {
    result.start.assign(std::size_t{1} + count, 0);
    for (const Index component : result.of)
        ++result.start[component + 1];
    std::map<Index, Index> ofSize;
    for (Index component = 0; component < count; ++component)
        ++ofSize[result.start[component + 1]];
    for (const auto& [size, components] : ofSize)
        result.histogram.push_back({size, components});
    std::partial_sum(result.start.begin(), result.start.end(), result.start.begin());

    std::vector<Index> next = result.start;
    result.order.resize(result.of.size());
    result.position.resize(result.of.size());
    for (Index v = 0; v < std::ssize(result.of); ++v)
        result.order[result.position[v] = next[result.of[v]]++] = v;
}

/// Greedily from the largest down. Neighbours are joined by an edge, or follow each other along the diagonal.
void chooseColours(Components& result) {
    constexpr Index rotation = 8;
    std::vector<Index> coloured;
    Edges pairs;
    const auto join = [&](Index a, Index b) { pairs.insert(pairs.end(), {{a, b}, {b, a}}); };
    for (Index c = 0; c < result.count(); ++c) {
        if (result.sizeOf(c) == 1)
            continue;
        if (!coloured.empty())
            join(coloured.back(), c);
        coloured.push_back(c);
        for (const Index next : result.condensation.successors(c))
            if (result.sizeOf(next) > 1)
                join(c, next);
    }
    const Digraph neighbours = Digraph::fromEdges(result.count(), pairs);
    std::ranges::stable_sort(coloured, std::greater{}, [&](Index c) { return result.sizeOf(c); });
    result.colours.assign(result.count(), singletonColour);
    for (Index rank = 0; rank < std::ssize(coloured); ++rank) {
        const Index c = coloured[rank];
        const auto taken = [&](Index other) { return result.colours[other] == result.colours[c]; };
        Index attempt = 0;
        do {
            result.colours[c] = groupColour(attempt < rotation ? (rank + attempt) % rotation : attempt);
            ++attempt;
        } while (std::ranges::any_of(neighbours.successors(c), taken));
    }
}

} // namespace

std::uint32_t groupColour(Index index) {
    constexpr std::array<std::uint32_t, 8> palette{0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7,
                                                   0xd55e00, 0x56b4e9, 0x8660c8, 0x999933};
    if (index < std::ssize(palette))
        return palette[index];
    // Middling channels, which show on light and on dark.
    return 0x404040 + static_cast<std::uint32_t>(hash64(index) & 0x7f7f7f);
}

Components numberComponents(const Digraph& graph, std::span<const Index> labels, TaskControl& outer) {
    CancelScope control(outer, stage);
    Components result;
    if (labels.empty())
        return result;
    result.of.resize(labels.size());
    std::vector<Index> sizes;
    for (Index v = 0; v < graph.vertices(); ++v) {
        result.of[v] = labels[v] == v ? static_cast<Index>(sizes.size()) : result.of[labels[v]];
        if (labels[v] == v)
            sizes.push_back(0);
        ++sizes[result.of[v]];
    }
    const auto count = static_cast<Index>(sizes.size());
    Edges edges = edgesBetween(graph, result.of, control);
    const Digraph unordered = compressEdges(count, edges, control);
    control.report(stage, 0.6);
    const std::vector<Index> numbers =
        numberByBowTie(unordered, static_cast<Index>(std::ranges::max_element(sizes) - sizes.begin()), result);

    control.report(stage, 0.75);
    for (Index& component : result.of)
        component = numbers[component];
    edges.clear();
    for (Index c = 0; c < count; ++c) {
        checkCancelAt(c);
        for (const Index next : unordered.successors(c))
            edges.push_back({numbers[c], numbers[next]});
    }
    result.condensation = compressEdges(count, edges, control);
    result.predecessors = countPredecessors(result.condensation);
    control.report(stage, 0.9);
    sortVertices(result, count);
    control.check();
    chooseColours(result);
    return result;
}

} // namespace residua
