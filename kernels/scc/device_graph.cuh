#pragma once

// A graph in an executor's memory, and loops over all its edges that are balanced whatever the degrees.

#include "kernels/exec/scan.hpp"
#include "kernels/scc/algorithms.hpp"
#include "kernels/scc/lists.cuh"

namespace residua::scc {

using Edge = Digraph::Edge;

struct Adjacency {
    const Index* start;
    const Index* targets;
    Index vertices;

    RESIDUA_HD Index degree(Index vertex) const { return start[vertex + 1] - start[vertex]; }

    /// The vertex that an edge leaves, known to be `low` or later.
    RESIDUA_HD Index sourceOf(Index edge, Index low) const {
        if (edge < start[low + 1])
            return low;
        for (Index high = vertices; high - low > 1;) {
            const Index middle = low + (high - low) / 2;
            (start[middle] <= edge ? low : high) = middle;
        }
        return low;
    }
};

struct DeviceGraph {
    Buffer<Index> start;
    Buffer<Index> targets;

    Index vertices() const { return static_cast<Index>(start.size() - 1); }
    Index edges() const { return static_cast<Index>(targets.size()); }
    Adjacency adjacency() const { return {start.data(), targets.data(), vertices()}; }
};

/// The task's graph on its device.
DeviceGraph upload(const Task& task);

/// Ends a task. `representatives` has for each vertex any one vertex of its component, the same for all of them.
void deliver(const Task& task, const Buffer<Index>& representatives);

DeviceGraph transpose(const Task& task, const DeviceGraph& graph);
DeviceGraph fromEdges(Executor& exec, Index vertices, const Edge* edges, Index count);

/// Calls visit(edge, extra...) for a run of consecutive edges.
template <class Visit>
struct EdgeRun {
    Adjacency graph;
    Index first, end, length;
    Visit visit;

    template <class... Extra>
    RESIDUA_HD void operator()(Index run, Extra&... extra) const {
        const Index begin = first + run * length, stop = end - begin > length ? begin + length : end;
        Index source = graph.sourceOf(begin, 0);
        for (Index edge = begin; edge < stop; ++edge) {
            // A few steps pass the usual gaps; a search passes millions of vertices without edges.
            for (int steps = 0; edge >= graph.start[source + 1]; ++steps)
                source = steps < 8 ? source + 1 : graph.sourceOf(edge, source);
            visit(Edge{source, graph.targets[edge]}, extra...);
        }
    }
};

/// Calls loop(runs, body, cost) so that the bodies together visit each edge. The host reports between portions.
template <class Visit, class Loop>
void inEdgeRuns(const Task& task, std::string_view stage, const DeviceGraph& graph, const Visit& visit, Loop loop) {
    const Index length = task.exec.onGpu() ? 8 : 1024, portion = task.exec.onGpu() ? graph.edges() : 1 << 22;
    for (Index first = 0; first < graph.edges();) {
        task.report(stage);
        const Index count = std::min(portion, graph.edges() - first);
        loop(static_cast<Index>(divideUp(count, length)),
             EdgeRun<Visit>{graph.adjacency(), first, first + count, length, visit}, length);
        first += count;
    }
}

} // namespace residua::scc
