#include "kernels/scc/giant.cuh"

#include "kernels/scc/frontier.cuh"

namespace residua::scc {
namespace {

/// The target of a random edge tends to have many predecessors; among such, take the one with most successors.
struct SampleTarget {
    Adjacency graph;
    Index edges;
    RESIDUA_HD Largest<std::int64_t> operator()(Index sample) const {
        const Index v = graph.targets[hash64(sample) % edges];
        return {std::int64_t{graph.degree(v)} << 32 | v};
    }
};

struct SeedPivot {
    Bitmap reached, members;
    Index pivot;
    Index* queue;
    RESIDUA_HD void operator()(Index /*only*/) const {
        reached.claim(pivot);
        members.claim(pivot);
        queue[0] = pivot;
    }
};

struct Reach : VisitsOnce {
    Bitmap reached;
    RESIDUA_HD bool operator()(Hop hop) const { return reached.claim(hop.to); }
};

/// A reached vertex with a successor in the component is in it. A hub looks at its first successors only, so that no
/// thread is held up; if it misses, a later stage finds it.
struct Join {
    Adjacency graph;
    Bitmap reached, members;

    RESIDUA_HD Index operator()(Index v) const {
        constexpr Index mostLooks = 64;
        if (members.has(v) || !reached.has(v))
            return 0;
        const Index first = graph.start[v], looks = graph.degree(v) < mostLooks ? graph.degree(v) : mostLooks;
        for (Index k = 0; k < looks; ++k)
            if (members.has(graph.targets[first + k]))
                return members.claim(v) ? 1 : 0;
        return 0;
    }
};

} // namespace

Giant findGiant(const Task& task, const DeviceGraph& graph) {
    constexpr Index samples = 1024, mostLevels = 48;
    Executor& exec = task.exec;
    const Adjacency adjacency = graph.adjacency();
    const auto best = sumOf(exec, samples, SampleTarget{adjacency, graph.edges()});
    Giant giant{Bitmap::storage(exec, graph.vertices()), static_cast<Index>(best.value & 0xffffffff), 1};
    const auto reachedWords = Bitmap::storage(exec, graph.vertices());
    const Bitmap reached{reachedWords.data()}, members{giant.members.data()};

    Frontier frontier(task, graph);
    forEach(exec, 1, SeedPivot{reached, members, giant.pivot, frontier.queue().data()});
    const Index range =
        frontier.spread(1, Ways<1>{adjacency}, Reach{{}, reached}, {"Searching forward", {}, mostLevels});
    if (range < graph.vertices() / 16)
        return giant;

    // Sweeps go on while the members grow, or the rest shrinks, by a fixed factor: at most a few dozen times.
    for (bool fast = true; fast;) {
        task.report("Searching backward");
        task.control.awaitTurn(1);
        const Index joined = sumOf(exec, graph.vertices(), Join{adjacency, reached, members}, 8);
        fast = joined > giant.size / 2 || joined > std::max((range - giant.size) / 4, range / 1024);
        giant.size += joined;
    }
    return giant;
}

} // namespace residua::scc
