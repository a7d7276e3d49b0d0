#include "kernels/scc/device_graph.cuh"

#include "kernels/base/stopwatch.hpp"
#include "kernels/exec/host_pages.hpp"

namespace residua::scc {
namespace {

/// Adds the time of a copy, without the work queued before it, to the task's transfers.
template <class Copy>
auto timeTransfer(const Task& task, const Copy& copy) {
    task.exec.synchronise();
    const Stopwatch watch;
    auto copied = copy();
    if (task.exec.onGpu())
        task.result.transferSeconds += watch.seconds();
    return copied;
}

/// Without `targets` it counts each vertex's edges; with them it puts each edge at its vertex's cursor.
struct FileEdge {
    Index* cursor;
    Index* targets;
    bool reversed;

    RESIDUA_HD void operator()(Edge edge) const {
        const Index place = fetchAdd(&cursor[reversed ? edge.target : edge.source], 1);
        if (targets != nullptr)
            targets[place] = reversed ? edge.source : edge.target;
    }
};

struct FileListedEdge {
    const Edge* edges;
    FileEdge file;
    RESIDUA_HD void operator()(Index i) const { file(edges[i]); }
};

/// A counting sort. fileAll(cursor, targets) passes every edge to a FileEdge.
template <class FileAll>
DeviceGraph sortEdges(Executor& exec, Index vertices, Index edges, const FileAll& fileAll) {
    DeviceGraph graph{Buffer<Index>::zeros(exec, std::size_t{1} + vertices), Buffer<Index>(exec, edges)};
    fileAll(graph.start.data(), nullptr);
    countsToStarts(exec, graph.start);
    const Buffer<Index> cursor = graph.start.clone();
    fileAll(cursor.data(), graph.targets.data());
    return graph;
}

/// The smallest vertex has the largest complement.
struct OfferOwn {
    unsigned* complements;
    RESIDUA_HD void operator()(Index v) const { complements[v] = ~static_cast<unsigned>(v); }
};

struct OfferVertex {
    const Index* representatives;
    unsigned* complements;
    RESIDUA_HD void operator()(Index v) const {
        if (v < representatives[v])
            raiseTo(&complements[representatives[v]], ~static_cast<unsigned>(v));
    }
};

struct TakeSmallest {
    Index* representatives;
    const unsigned* complements;
    RESIDUA_HD void operator()(Index v) const {
        representatives[v] = static_cast<Index>(~complements[representatives[v]]);
    }
};

} // namespace

DeviceGraph upload(const Task& task) {
    task.report("Copying the graph");
    return timeTransfer(task, [&] {
        return DeviceGraph{Buffer<Index>::mirror(task.exec, task.graph.start),
                           Buffer<Index>::mirror(task.exec, task.graph.targets)};
    });
}

void deliver(const Task& task, const Buffer<Index>& representatives) {
    const Index vertices = task.graph.vertices();
    const Buffer<unsigned> complements(task.exec, vertices);
    forEach(task.exec, vertices, OfferOwn{complements.data()});
    forEach(task.exec, vertices, OfferVertex{representatives.data(), complements.data()});
    forEach(task.exec, vertices, TakeSmallest{representatives.data(), complements.data()});
    task.result.labels = timeTransfer(task, [&] {
        std::vector<Index> labels;
        growTo(labels, vertices);
        representatives.downloadTo(labels);
        return labels;
    });
}

DeviceGraph transpose(const Task& task, const DeviceGraph& graph) {
    return sortEdges(task.exec, graph.vertices(), graph.edges(), [&](Index* cursor, Index* targets) {
        inEdgeRuns(task, "Reversing the edges", graph, FileEdge{cursor, targets, true},
                   [&](Index runs, const auto& body, Index cost) { forEach(task.exec, runs, body, cost); });
    });
}

DeviceGraph fromEdges(Executor& exec, Index vertices, const Edge* edges, Index count) {
    return sortEdges(exec, vertices, count, [&](Index* cursor, Index* targets) {
        forEach(exec, count, FileListedEdge{edges, {cursor, targets, false}});
    });
}

} // namespace residua::scc
