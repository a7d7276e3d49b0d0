#include "engine/builtin/graphs.hpp"

#include "engine/base/room.hpp"
#include "kernels/exec/host_pages.hpp"
#include "kernels/exec/loops_host.hpp"
#include "kernels/sparse/compress.hpp"

#include <cmath>
#include <numeric>

namespace residua {
namespace {

using Edge = Digraph::Edge;
enum class Numbering { kept, shuffled };

struct Size {
    double vertices, edges;
    double components; ///< roughly

    /// The most that is held at once, either while the graph is made or while its components are numbered.
    double bytes() const { return std::max(12 * (vertices + edges), 4 * edges + 28 * vertices + 44 * components); }
};

std::vector<Index> vertexNumbers(Index vertices, Numbering numbering) {
    constexpr std::uint64_t seed = 0x5eedULL << 40;
    std::vector<Index> numbers(vertices);
    std::iota(numbers.begin(), numbers.end(), 0);
    if (numbering == Numbering::shuffled)
        for (Index k = vertices - 1; k > 0; --k)
            std::swap(numbers[k], numbers[hash64(seed + k) % (k + 1)]);
    return numbers;
}

/// edgeAt(k) gives edge k. It is called only once both counts are known to fit an Index.
template <class EdgeAt>
Graph generate(Size size, Numbering numbering, TaskControl& control, const EdgeAt& edgeAt) {
    const double vertices = size.vertices, edgeCount = size.edges;
    requireRoom(std::max(vertices, edgeCount), size.bytes());
    const std::vector<Index> numbers = vertexNumbers(static_cast<Index>(vertices), numbering);
    UnsetVector<Edge> edges;
    growTo(edges, static_cast<std::size_t>(edgeCount), control, "Generating edges");
    host::inRanges(static_cast<Index>(edgeCount), "Generating edges", control, [&](Index begin, Index end) {
        for (Index k = begin; k < end; ++k) {
            const Edge edge = edgeAt(k);
            edges[k] = {numbers[edge.source], numbers[edge.target]};
        }
    });
    Graph graph;
    graph.adjacency = compressEdges(static_cast<Index>(vertices), edges, control);
    return graph;
}

Input asInput(Graph graph) {
    Input input;
    input.graph = std::make_shared<const Graph>(std::move(graph));
    return input;
}

/// Edge k of a square grid's 2 side (side - 1), pointing right or down.
Edge gridEdge(Index side, Index k) {
    const Index line = k / 2 / (side - 1), step = k / 2 % (side - 1);
    return k % 2 == 0 ? Edge{line * side + step, line * side + step + 1}
                      : Edge{step * side + line, (step + 1) * side + line};
}

} // namespace

/// Each bit of the two ends picks a quarter of the adjacency matrix, with chances 0.57, 0.19, 0.19 and 0.05.
Input makeRmat(std::span<const double> arguments, TaskControl& control) {
    const double scale = arguments[0], vertices = std::exp2(scale);
    return asInput(generate({vertices, 16 * vertices, vertices / 2}, Numbering::shuffled, control, [&](Index k) {
        Edge edge{0, 0};
        std::uint64_t bits = 0;
        for (int level = 0, levels = static_cast<int>(scale); level < levels; ++level) {
            bits = level % 4 == 0 ? hash64(std::uint64_t{8} * k + level / 4) : bits >> 16;
            const auto percent = (bits & 0xffff) * 100 >> 16;
            const int quarter = int{percent >= 57} + int{percent >= 76} + int{percent >= 95};
            edge = {2 * edge.source + quarter / 2, 2 * edge.target + quarter % 2};
        }
        return edge;
    }));
}

Input makeRandomGraph(std::span<const double> arguments, TaskControl& control) {
    const double vertices = arguments[0], degree = arguments[1];
    const Size size{vertices, std::round(vertices * degree), vertices * std::min(1.0, std::exp(1 - degree))};
    return asInput(generate(size, Numbering::shuffled, control, [&](Index k) {
        return Edge{static_cast<Index>(hashToUnit(std::uint64_t{2} * k) * vertices),
                    static_cast<Index>(hashToUnit(std::uint64_t{2} * k + 1) * vertices)};
    }));
}

Input makeGridGraph(std::span<const double> arguments, TaskControl& control) {
    const double side = arguments[0];
    Graph graph = generate({side * side, 2 * side * (side - 1), side * side}, Numbering::kept, control, [&](Index k) {
        const Edge edge = gridEdge(static_cast<Index>(side), k);
        return hash64(k) % 2 == 0 ? edge : Edge{edge.target, edge.source};
    });
    graph.coordinates.reserve(graph.adjacency.vertices());
    for (Index row = 0; row < side; ++row)
        for (Index column = 0; column < side; ++column)
            graph.coordinates.push_back({1.0 * column, -1.0 * row});
    return asInput(std::move(graph));
}

/// Each edge of the grid leaves the middle of one cycle and enters the start of the next.
Input makeChain(std::span<const double> arguments, TaskControl& control) {
    const double side = arguments[0], vertices = side * side * arguments[1];
    return asInput(
        generate({vertices, vertices + 2 * side * (side - 1), side * side}, Numbering::shuffled, control, [&](Index k) {
            const auto length = static_cast<Index>(arguments[1]);
            if (k < vertices)
                return Edge{k, k / length * length + (k + 1) % length};
            const Edge link = gridEdge(static_cast<Index>(side), k - static_cast<Index>(vertices));
            return Edge{link.source * length + length / 2, link.target * length};
        }));
}

Input makePath(std::span<const double> arguments, TaskControl& control) {
    return asInput(generate({arguments[0], arguments[0] - 1, arguments[0]}, Numbering::shuffled, control,
                            [](Index k) { return Edge{k, k + 1}; }));
}

Input makeCycle(std::span<const double> arguments, TaskControl& control) {
    return asInput(generate({arguments[0], arguments[0], 1}, Numbering::shuffled, control,
                            [&](Index k) { return Edge{k, k + 1 < arguments[0] ? k + 1 : 0}; }));
}

} // namespace residua
