#include "engine/components/queries.hpp"

#include "engine/components/raster.hpp"

#include <charconv>

namespace residua {
namespace {

/// At least one edge long. No component after the goal's leads back to it, so the search leaves those out.
std::vector<Index> shortestPath(const Digraph& graph, const Components& components, Index from, Index to,
                                TaskControl& control) {
    constexpr Index unreached = -1;
    std::vector<Index> parent(graph.vertices(), unreached), queue{from};
    for (std::size_t k = 0; k < queue.size() && parent[to] == unreached; ++k) {
        if (k % 16384 == 0)
            control.report("Looking for a path", -1);
        for (const Index next : graph.successors(queue[k]))
            if (parent[next] == unreached && components.of[next] <= components.of[to]) {
                parent[next] = queue[k];
                queue.push_back(next);
            }
    }
    if (parent[to] == unreached)
        return {};
    std::vector<Index> path{to};
    do
        path.push_back(parent[path.back()]);
    while (path.back() != from);
    std::ranges::reverse(path);
    return path;
}

bool sameLetter(unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
}

} // namespace

std::optional<Index> findVertex(const Graph& graph, std::string_view text) {
    if (graph.names.empty()) {
        std::int64_t number = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
        if (error != std::errc{} || end != text.data() + text.size() || number < graph.firstNumber ||
            number - graph.firstNumber >= graph.adjacency.vertices())
            return std::nullopt;
        return static_cast<Index>(number - graph.firstNumber);
    }
    std::optional<Index> best;
    for (Index v = 0, bestFit = 0; v < std::ssize(graph.names); ++v) {
        const std::string& name = graph.names[v];
        if (name == text)
            return v;
        const auto found = std::ranges::search(name, text, sameLetter);
        const int fit = found.empty() ? 0 : 1 + int{found.begin() == name.begin()} + int{found.size() == name.size()};
        if (fit > bestFit) {
            best = v;
            bestFit = fit;
        }
    }
    return best;
}

RoundTrip shortestRoundTrip(const Digraph& graph, const Components& components, Index a, Index b,
                            TaskControl& control) {
    return {shortestPath(graph, components, a, b, control),
            a == b ? std::vector<Index>{} : shortestPath(graph, components, b, a, control)};
}

std::vector<Index> someCycle(const Digraph& graph, const Components& components) {
    if (components.count() < graph.vertices()) {
        const Index v = components.members(components.partStart[static_cast<int>(BowTiePart::core)])[0];
        return shortestPath(graph, components, v, v, TaskControl::none());
    }
    for (Index v = 0; v < graph.vertices(); ++v)
        if (findEdge(graph, {v, v}))
            return {v, v};
    return {};
}

bool hasCycle(const Digraph& graph, const Components& components) {
    return components.count() < graph.vertices() || !someCycle(graph, components).empty();
}

std::vector<Digraph::Edge> edgesAt(const Digraph& graph, Index vertex) {
    std::vector<Digraph::Edge> edges;
    for (const Index next : graph.successors(vertex))
        edges.push_back({vertex, next});
    const auto& targets = graph.targets;
    for (auto at = targets.begin(); (at = std::find(at, targets.end(), vertex)) != targets.end(); ++at) {
        const auto source = std::ranges::upper_bound(graph.start, at - targets.begin()) - graph.start.begin() - 1;
        if (source != vertex)
            edges.push_back({static_cast<Index>(source), vertex});
    }
    return edges;
}

std::vector<Digraph::Edge> edgesAlong(std::span<const Index> path) {
    std::vector<Digraph::Edge> edges;
    for (std::size_t k = 1; k < path.size(); ++k)
        edges.push_back({path[k - 1], path[k]});
    return edges;
}

DensityImage densityImage(const Digraph& graph, BlockOrder blocks, MatrixWindow window, int mostCells,
                          TaskControl& control) {
    const std::int64_t side = std::min(mostCells, window.span), span = window.span;
    DensityImage image{window, static_cast<int>(side), std::vector<Index>(side * side)};
    const RasterAxis down{window.firstRow, span, side}, across{window.firstColumn, span, side};
    rasteriseRows(down, graph.vertices(), graph.edges(), control, [&](Index position, std::int64_t line) {
        for (const Index next : graph.successors(blocks.order[position]))
            if (const std::int64_t cell = across.cellOf(blocks.position[next]); cell >= 0)
                ++image.counts[line * side + cell];
    });
    return image;
}

} // namespace residua
