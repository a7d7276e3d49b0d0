#include "kernels/scc/heights.cuh"

#include "kernels/scc/frontier.cuh"

namespace residua::scc {
namespace {

struct CountAlongSlope {
    Index* heights;
    Index vertices;
    Slope slope;
    RESIDUA_HD void operator()(Index v) const { heights[v] = slope == Slope::up ? v : vertices - v; }
};

struct SeedRoot {
    const Index* root;
    Index *heights, *queue;
    RESIDUA_HD void operator()(Index /*only*/) const {
        queue[0] = *root;
        heights[queue[0]] = 1;
    }
};

struct Deepen : VisitsOnce {
    Index* heights;
    RESIDUA_HD bool operator()(Hop hop) const {
        return peek(&heights[hop.to]) == 0 && raiseTo(&heights[hop.to], hop.level + 2);
    }
};

} // namespace

Buffer<Index> heightsByNumber(Executor& exec, Index vertices, Slope slope) {
    Buffer<Index> heights(exec, vertices);
    forEach(exec, vertices, CountAlongSlope{heights.data(), vertices, slope});
    return heights;
}

Buffer<Index> heightsByDistance(const Task& task, const Remainder& rest) {
    // A level takes a GPU as long as a few hundred edges take the serial search.
    const Index mostLevels = 64 + rest.edges() / 1024;
    const DeviceGraph graph = fromEdges(task.exec, rest.graphVertices(), rest.edgeList(), rest.edges());
    const DeviceGraph reversed = transpose(task, graph);
    Frontier frontier(task, graph);
    Index* queue = frontier.queue().data();
    Buffer<Index> heights(task.exec, graph.vertices());
    const auto searchFrom = [&](const Index* root, const DeviceGraph& way) {
        heights.clear();
        forEach(task.exec, 1, SeedRoot{root, heights.data(), queue});
        return frontier.spread(1, Ways<1>{way.adjacency()}, Deepen{{}, heights.data()},
                               {"Measuring distances", {}, mostLevels});
    };
    const Index upstream = searchFrom(graph.targets.data() + graph.edges() / 2, reversed);
    searchFrom(queue + upstream - 1, graph);
    return heights;
}

} // namespace residua::scc
