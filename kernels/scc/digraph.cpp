#include "kernels/scc/digraph.hpp"

#include "kernels/exec/device.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace residua {
namespace {

constexpr std::size_t worthThreads = 100'000;

/// Each thread reads all edges and takes those that leave its own range of vertices, so it needs no atomics.
template <class Visit>
void forEachEdge(Index vertices, std::span<const Digraph::Edge> edges, const Visit& visit) {
    const int ranges = edges.size() > worthThreads ? hostThreads() : 1;
#pragma omp parallel for num_threads(ranges) if (ranges > 1)
    for (std::int64_t range = 0; range < ranges; ++range) {
        const auto first = static_cast<unsigned>(vertices * range / ranges),
                   count = static_cast<unsigned>(vertices * (range + 1) / ranges) - first;
        // Gathering without a branch first lets the cache misses of the visits overlap.
        std::array<Digraph::Edge, 1024> own{};
        for (std::size_t begin = 0; begin < edges.size(); begin += own.size()) {
            std::size_t found = 0;
            for (const Digraph::Edge& edge : edges.subspan(begin, std::min(own.size(), edges.size() - begin))) {
                own[found] = edge;
                found += int{edge.source - first < count};
            }
            std::for_each_n(own.begin(), found, visit);
        }
    }
}

} // namespace

Digraph Digraph::fromEdges(Index vertices, std::span<const Edge> edges) {
    if (edges.size() > static_cast<std::size_t>(std::numeric_limits<Index>::max()))
        throw std::length_error("A graph holds at most 2,147,483,647 edges.");
    Digraph graph{std::vector<Index>(static_cast<std::size_t>(vertices) + 1), std::vector<Index>(edges.size())};
    forEachEdge(vertices, edges, [&](Edge edge) { ++graph.start[edge.source + 1]; });
    std::partial_sum(graph.start.begin(), graph.start.end(), graph.start.begin());

    std::vector<Index> degree(vertices);
    forEachEdge(vertices, edges,
                [&](Edge edge) { graph.targets[graph.start[edge.source] + degree[edge.source]++] = edge.target; });
#pragma omp parallel for schedule(dynamic, 1024) num_threads(hostThreads()) if (edges.size() > worthThreads)
    for (Index vertex = 0; vertex < vertices; ++vertex) {
        Index* first = graph.targets.data() + graph.start[vertex];
        std::sort(first, first + degree[vertex]);
        degree[vertex] = static_cast<Index>(std::unique(first, first + degree[vertex]) - first);
    }

    Index end = 0;
    for (Index vertex = 0; vertex < vertices; ++vertex) {
        const Index begin = std::exchange(graph.start[vertex], end);
        if (begin != end)
            std::copy_n(graph.targets.begin() + begin, degree[vertex], graph.targets.begin() + end);
        end += degree[vertex];
    }
    graph.start.back() = end;
    graph.targets.resize(end);
    return graph;
}

} // namespace residua
