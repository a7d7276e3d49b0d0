#include "kernels/scc/digraph.hpp"

#include "kernels/exec/device.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace residua {

Digraph Digraph::fromEdges(Index vertices, std::span<const Edge> edges) {
    if (edges.size() > static_cast<std::size_t>(std::numeric_limits<Index>::max()))
        throw std::length_error("A graph holds at most 2,147,483,647 edges.");
    Digraph graph{std::vector<Index>(static_cast<std::size_t>(vertices) + 1), std::vector<Index>(edges.size())};
    for (const Edge& edge : edges)
        ++graph.start[edge.source + 1];
    std::partial_sum(graph.start.begin(), graph.start.end(), graph.start.begin());

    std::vector<Index> degree(vertices);
    for (const Edge& edge : edges)
        graph.targets[graph.start[edge.source] + degree[edge.source]++] = edge.target;
#pragma omp parallel for schedule(dynamic, 1024) num_threads(hostThreads()) if (edges.size() > 100'000)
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
