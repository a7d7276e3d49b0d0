// `auto`: stages that shrink the graph, each chosen for the progress that it makes and dropped when that ends, so that
// none is quadratic. A GPU sweeps over the edges, and cores search depth first. Tarjan finishes what is left.

#include "kernels/scc/heights.cuh"
#include "kernels/scc/signatures.cuh"
#include "kernels/scc/tarjan.hpp"
#include "kernels/scc/team_search.hpp"

namespace residua::scc {
namespace {

/// The giant component of a dense graph, if that is shallow.
Giant giantOf(const Task& task, const DeviceGraph& graph) {
    if (graph.edges() / 3 < graph.vertices())
        return {};
    Giant giant = findGiant(task, graph);
    return giant.size > graph.vertices() / 16 ? std::move(giant) : Giant{};
}

Buffer<Index> searchSerially(const Task& task, const DeviceGraph& graph) {
    task.result.leftToTarjan = graph.vertices();
    const std::vector<Index> labels = tarjan({graph.start.download(), graph.targets.download()}, task.control);
    return {task.exec, std::span(labels)};
}

/// A GPU's stages. Elimination is tried before each round of signatures, since those leave fewer edges.
Buffer<Index> sweepEdges(const Task& task, const DeviceGraph& graph) {
    // In sweeps. A GPU does several thousand in the time of one serial search.
    constexpr std::int64_t quickRound = 32, longRound = 256, allRounds = 2048;
    // Up to this size, a deep graph's many sweeps cost more in launches than the serial search does.
    constexpr std::int64_t boundByLaunches = 1 << 18;
    Giant giant = giantOf(task, graph);
    const Slope slope = giant.size == 0 ? slopeOf(task.graph) : Slope::none;
    Remainder rest(task, graph, {.giant = std::move(giant)});
    if (slope != Slope::none)
        splitByHeight(task, rest, heightsByNumber(task.exec, graph.vertices(), slope), quickRound);

    std::int64_t budget = allRounds * rest.size();
    bool isDeep = false;
    for (rest.eliminate(); !rest.isSmall(); rest.eliminate()) {
        const std::int64_t size = rest.size(), sweeps = splitAtRandom(task, rest, isDeep ? budget / size : quickRound);
        budget -= sweeps * size;
        if (sweeps > 0)
            continue;
        if (isDeep || rest.isSmall(boundByLaunches))
            break;
        // Random ranks need a sweep for every few levels, whereas a search pays for each edge once.
        isDeep = true;
        splitByHeight(task, rest, heightsByDistance(task, rest), longRound);
    }
    return rest.undo(searchSerially(task, rest.renumbered()));
}

/// The serial search is hard to beat while a graph fits the cache: up to about so many vertices and edges.
constexpr std::int64_t cachedGraph = 1'500'000;
/// These stages do about twice, and several times, the serial search's work.
constexpr int threadsForTeam = 4, threadsForChains = 8;

Buffer<Index> finishOnCores(const Task& task, Remainder& rest);

/// Searches on all cores. If large components hold that up, it draws their pieces together and goes on with the rest,
/// provided that one vertex in `share` goes. Otherwise it returns nothing.
Buffer<Index> searchAsTeam(const Task& task, const DeviceGraph& graph, Slope slope, Index share) {
    if (hostThreads() < threadsForTeam || std::int64_t{graph.vertices()} + graph.edges() < cachedGraph)
        return {};
    task.report("Searching depth first");
    task.control.awaitTurn(1);
    const GraphView view{{graph.start.data(), graph.start.size()}, {graph.targets.data(), graph.targets.size()}};
    Buffer<Index> labels(task.exec, graph.vertices());
    if (searchTogether(view, slope, {labels.data(), labels.size()}))
        return labels;
    if (searchApart(view, {labels.data(), labels.size()}) <= graph.vertices() / share)
        return {};
    Remainder rest(task, graph, {.leaders = std::move(labels)});
    return finishOnCores(task, rest);
}

Buffer<Index> finishOnCores(const Task& task, Remainder& rest) {
    task.result.recording.left.push_back(rest.vertices());
    const DeviceGraph graph = rest.renumbered();
    const Buffer<Index> found = searchAsTeam(task, graph, Slope::none, 4);
    return found.empty() ? rest.undo(searchSerially(task, graph)) : rest.undo(found);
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

/// The cores' stages. Returns nothing if the serial search would be faster.
Buffer<Index> searchOnCores(const Task& task) {
    if (hostThreads() == 1 || std::int64_t{task.graph.vertices()} + task.graph.edges() < cachedGraph)
        return {};
    const bool hasChains = mostly(task.graph, isOne);
    if ((hasChains || hostThreads() < threadsForTeam) && mostly(task.graph, areNear))
        return {};
    const DeviceGraph graph = upload(task);
    if (Giant giant = giantOf(task, graph); giant.size > 0) {
        Remainder rest(task, graph, {.giant = std::move(giant)});
        return finishOnCores(task, rest);
    }
    if (hasChains && hostThreads() >= threadsForChains) {
        Remainder rest(task, graph, {});
        rest.eliminate();
        return finishOnCores(task, rest);
    }
    return searchAsTeam(task, graph, slopeOf(task.graph), largeComponentShare);
}

} // namespace

void runAllStages(const Task& task) {
    const DeviceGraph graph = upload(task);
    deliver(task, sweepEdges(task, graph));
}

void runAuto(const Task& task) {
    if (task.exec.onGpu()) {
        runAllStages(task);
        return;
    }
    try {
        if (const Buffer<Index> representatives = searchOnCores(task); !representatives.empty()) {
            deliver(task, representatives);
            return;
        }
    } catch (const OutOfMemory&) {
        // The serial search needs far less.
        task.result.recording.left.resize(1);
    }
    runTarjan(task);
}

} // namespace residua::scc
