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

DensityImage densityImage(const Digraph& graph, const Components& components, MatrixWindow window, int mostCells,
                          TaskControl& control) {
    const std::int64_t side = std::min(mostCells, window.span), span = window.span;
    DensityImage image{window, static_cast<int>(side), std::vector<Index>(side * side)};
    const RasterAxis down{window.firstRow, span, side}, across{window.firstColumn, span, side};
    rasteriseRows(down, graph.vertices(), graph.edges(), control, [&](Index position, std::int64_t line) {
        for (const Index next : graph.successors(components.order[position]))
            if (const std::int64_t cell = across.cellOf(components.position[next]); cell >= 0)
                ++image.counts[line * side + cell];
    });
    return image;
}

} // namespace residua
