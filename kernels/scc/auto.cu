// `auto`: draw the giant component of a dense graph into one vertex, eliminate vertices while that pays, and leave
// the remainder to Tarjan. Every stage ends when it stops making geometric progress, so none is quadratic.

#include "kernels/scc/elimination.cuh"
#include "kernels/scc/tarjan.hpp"

namespace residua::scc {
namespace {

/// A remainder with fewer edges goes to the serial search at once.
constexpr Index fewEdges = 100'000;
/// The serial search is hard to beat while a graph fits the cache: up to about so many vertices and edges.
constexpr std::int64_t cachedGraph = 1'500'000;
/// On a sparse graph the parallel stages do several times the serial search's work.
constexpr int threadsIfSparse = 8;

/// Lists the giant's successors outside it, each once.
struct ListExits {
    Bitmap members, listed;
    RESIDUA_HD void operator()(Edge edge, Appender<Index>& exits) const {
        if (!members.has(edge.target) && members.has(edge.source) && listed.claim(edge.target))
            exits.push(edge.target);
    }
};

struct JoinGiant {
    Contraction contract;
    Index* representatives;
    RESIDUA_HD void operator()(Index v) const {
        if (contract(v) != v)
            representatives[v] = representatives[contract.pivot];
    }
};

bool isDense(const DeviceGraph& graph) {
    return graph.edges() > 0 && graph.edges() / 3 >= graph.vertices();
}

/// Whether the successors of nearly all vertices pass test(vertex, successors), by a sample.
template <class Test>
bool mostly(const Digraph& graph, const Test& test) {
    constexpr int samples = 256;
    int found = 0;
    for (int k = 0; k < samples; ++k) {
        const auto v = static_cast<Index>(hash64(k) % graph.vertices());
        found += int{test(v, graph.successors(v))};
    }
    return found > samples * 9 / 10;
}

/// Edges that join near numbers, as a mesh's do, keep the serial search in its cache.
bool areNear(Index v, std::span<const Index> successors) {
    constexpr Index near = 1 << 14;
    return std::ranges::all_of(successors, [&](Index w) { return std::abs(w - v) < near; });
}

bool isOne(Index /*v*/, std::span<const Index> successors) {
    return successors.size() == 1;
}

Giant giantOf(const Task& task, const DeviceGraph& graph) {
    return isDense(graph) ? findGiant(task, graph) : Giant{};
}

Buffer<Index> finishOnHost(const Task& task, const DeviceGraph& graph) {
    task.result.leftToTarjan = graph.vertices();
    const std::vector<Index> labels = tarjan({graph.start.download(), graph.targets.download()}, task.control);
    return {task.exec, std::span(labels)};
}

/// Elimination makes a graph denser, so a large remainder is worth one more try from the start.
Buffer<Index> representativesOf(const Task& task, const DeviceGraph& graph, const Giant& giant, bool mayRepeat) {
    const Index fewVertices = std::min(4096, graph.vertices() / 16), leastShare = task.exec.onGpu() ? 32 : 8;
    Elimination elimination(task, graph, giant);
    for (bool pays = true; pays && elimination.vertices() > fewVertices;)
        pays = elimination.shortenChains();
    for (bool pays = true; pays && elimination.vertices() > fewVertices;) {
        const Index before = elimination.vertices();
        elimination.round();
        pays = before - elimination.vertices() > before / leastShare;
    }
    const DeviceGraph rest = elimination.remainder();
    const Giant next = mayRepeat && rest.edges() > fewEdges ? giantOf(task, rest) : Giant{};
    Buffer<Index> representatives = elimination.undo(
        next.size > rest.vertices() / 8 ? representativesOf(task, rest, next, false) : finishOnHost(task, rest));
    if (giant.size > 1)
        forEach(task.exec, graph.vertices(), JoinGiant{Contraction(giant), representatives.data()});
    return representatives;
}

/// Whatever the giant's size, the serial search around it has less to do than it would alone.
void searchAround(const Task& task, const DeviceGraph& graph, const Giant& giant) {
    const auto listed = Bitmap::storage(task.exec, graph.vertices());
    const Buffer<Index> exits(task.exec, graph.vertices() - giant.size);
    Index count = 0;
    inEdgeRuns(task, "Listing edges", graph, ListExits{{giant.members.data()}, {listed.data()}},
               [&](Index runs, const auto& body, Index cost) {
                   collectOnHost(runs, List<Index>{exits.data(), &count}, body, cost);
               });
    task.result.leftToTarjan = graph.vertices() - giant.size;
    task.result.recording.left.push_back(task.result.leftToTarjan);
    task.result.labels = tarjanAround(task.graph, {giant.members.data(), giant.members.size()},
                                      {exits.data(), static_cast<std::size_t>(count)}, task.control);
}

/// False if the serial search would be faster.
bool runOnCores(const Task& task) {
    if (hostThreads() == 1 || std::int64_t{task.graph.vertices()} + task.graph.edges() < cachedGraph ||
        mostly(task.graph, areNear))
        return false;
    const DeviceGraph graph = upload(task);
    if (!isDense(graph) && hostThreads() < threadsIfSparse)
        return false;
    if (!isDense(graph) && mostly(task.graph, isOne)) {
        deliver(task, representativesOf(task, graph, {}, true));
        return true;
    }
    const Giant giant = findGiant(task, graph);
    if (giant.size <= graph.vertices() / 16)
        return false;
    searchAround(task, graph, giant);
    return true;
}

} // namespace

void runAllStages(const Task& task) {
    const DeviceGraph graph = upload(task);
    deliver(task, representativesOf(task, graph, giantOf(task, graph), true));
}

void runAuto(const Task& task) {
    if (task.exec.onGpu()) {
        runAllStages(task);
        return;
    }
    try {
        if (runOnCores(task))
            return;
    } catch (const OutOfMemory&) {
        // The serial search needs far less.
        task.result.recording.left.resize(1);
    }
    runTarjan(task);
}

} // namespace residua::scc
