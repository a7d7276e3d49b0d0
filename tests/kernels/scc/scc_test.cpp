#include "kernels/scc/algorithms.hpp"
#include "kernels/scc/tarjan.hpp"
#include "tests/support/devices.hpp"

#include <numeric>
#include <random>

namespace residua::scc {
namespace {

using Edges = std::vector<Digraph::Edge>;

/// The table, and the stages that `auto` skips on a small graph or a small machine.
std::vector<Algorithm> everyAlgorithm() {
    std::vector<Algorithm> all(algorithms().begin(), algorithms().end());
    all.push_back({"all stages", "", "", false, runAllStages});
    return all;
}

/// Random edges, of any length or only short ones, with loops and repeats; some graphs get a hub.
Digraph randomGraph(unsigned seed, Index mostVertices) {
    std::mt19937 random(seed);
    const auto below = [&](Index bound) { return static_cast<Index>(random() % bound); };
    const Index n = 1 + below(mostVertices), reach = seed % 3 == 0 ? n : 2 + below(8);
    Edges edges(n * below(seed % 5 == 0 ? 60 : 25) / 10);
    for (auto& edge : edges) {
        edge.source = below(n);
        edge.target = (edge.source + 8 * n + below(reach) - reach / 3) % n;
        if (seed % 7 == 0 && below(3) == 0)
            (below(2) == 0 ? edge.source : edge.target) = n / 2;
    }
    return Digraph::fromEdges(n, edges);
}

/// The definition itself: Warshall's closure, then the smallest vertex that is reached and reaches back.
std::vector<Index> labelsByDefinition(const Digraph& graph) {
    const Index n = graph.vertices();
    std::vector<std::uint64_t> reaches(n);
    for (Index v = 0; v < n; ++v) {
        reaches[v] = 1ULL << v;
        for (const Index next : graph.successors(v))
            reaches[v] |= 1ULL << next;
    }
    const auto leads = [&](Index from, Index to) { return (reaches[from] >> to & 1) != 0; };
    for (Index via = 0; via < n; ++via)
        for (Index v = 0; v < n; ++v)
            reaches[v] |= leads(v, via) ? reaches[via] : 0;
    std::vector<Index> labels(n);
    for (Index v = 0; v < n; ++v)
        while (!leads(v, labels[v]) || !leads(labels[v], v))
            ++labels[v];
    return labels;
}

Edges pathEdges(Index n) {
    Edges edges(n - 1);
    for (Index v = 0; v + 1 < n; ++v)
        edges[v] = {v, v + 1};
    return edges;
}

std::vector<Index> allAlone(Index n) {
    std::vector<Index> labels(n);
    std::iota(labels.begin(), labels.end(), 0);
    return labels;
}

/// The worst case of the pivot algorithms, which find one of these cycles a round.
Digraph separatePairs(Index n) {
    Edges edges(n);
    for (Index v = 0; v < n; ++v)
        edges[v] = {v, v ^ 1};
    return Digraph::fromEdges(n, edges);
}

void expectLabels(Executor& exec, const Digraph& graph, const std::vector<Index>& expected, const std::string& what) {
    for (const Algorithm& algorithm : everyAlgorithm())
        EXPECT_TRUE(label(algorithm, exec, graph).labels == expected) << algorithm.name << " on " << what;
}

struct CountingControl : TaskControl {
    std::int64_t turns = 0, cancelAt = -1, mostSteps = std::numeric_limits<std::int64_t>::max();
    double fraction = 0;

    void report(std::string_view /*stage*/, double done) override { fraction = done; }
    std::int64_t awaitTurn(std::int64_t wanted) override {
        if (++turns == cancelAt)
            throw Cancelled();
        return std::min(wanted, mostSteps);
    }
};

TEST(Tarjan, MatchesTheDefinition) {
    for (unsigned seed = 0; seed < 3000; ++seed) {
        const Digraph graph = randomGraph(seed, 64);
        ASSERT_EQ(tarjan(graph), labelsByDefinition(graph)) << "seed " << seed;
    }
}

using Scc = test::OnEachDevice;
RUN_ON_EACH_DEVICE(Scc);

TEST_P(Scc, EqualsTarjanOnThousandsOfRandomGraphs) {
    Executor exec(GetParam());
    for (unsigned seed = 0; seed < 3000 && !HasFailure(); ++seed) {
        const Digraph graph = randomGraph(seed, seed % 50 == 0 ? 3000 : 100);
        expectLabels(exec, graph, tarjan(graph), "seed " + std::to_string(seed));
    }
}

TEST_P(Scc, EqualsTarjanWhereManyThreadsRace) {
    Executor exec(GetParam());
    setHostThreads(4);
    for (const unsigned seed : {3, 6, 9, 15, 21, 30, 42, 45, 105, 210}) {
        const Digraph graph = randomGraph(seed, 200'000);
        expectLabels(exec, graph, tarjan(graph), "seed " + std::to_string(seed));
    }
    setHostThreads(0);
}

TEST_P(Scc, EqualsTarjanWhereEdgesAreChains) {
    Executor exec(GetParam());
    setHostThreads(4);
    for (unsigned seed = 0; seed < 200; ++seed) {
        // Each edge becomes a chain, a loop a ring on its vertex; some rings stand alone.
        const Digraph skeleton = randomGraph(seed, seed % 40 == 0 ? 3000 : 30);
        std::mt19937 random(seed);
        Index n = skeleton.vertices();
        Edges edges;
        const auto addChain = [&](Index from, Index to) {
            for (auto links = random() % (random() % 8 == 0 ? 200 : 6); links > 0; --links, from = n++)
                edges.push_back({from, n});
            edges.push_back({from, to});
        };
        for (Index v = 0; v < skeleton.vertices(); ++v) {
            for (const Index next : skeleton.successors(v))
                addChain(v, next);
            const Index ring = n++;
            addChain(ring, ring);
        }
        const Digraph graph = Digraph::fromEdges(n, edges);
        ASSERT_TRUE(label(everyAlgorithm().back(), exec, graph).labels == tarjan(graph)) << "seed " << seed;
    }
    setHostThreads(0);
}

TEST_P(Scc, ClosesARingThatAvoidsTheLinksThatStay) {
    Executor exec(GetParam());
    constexpr Index n = 20'000;
    std::vector<Index> order = allAlone(n);
    std::ranges::partition(order, [](Index v) { return hash64(v) % 32 == 0; });
    Edges ring(n);
    for (Index k = 0; k < n; ++k)
        ring[k] = {order[k], order[(k + 1) % n]};
    EXPECT_TRUE(label(everyAlgorithm().back(), exec, Digraph::fromEdges(n, ring)).labels == std::vector<Index>(n));
}

TEST(AutoOnCores, EqualsTarjanWithAGiantThatItFindsOnlyInPart) {
    // A dense core, a long way out of it and back, and sparse vertices before and behind it.
    constexpr Index core = 100'000, detour = 500, n = 400'000;
    std::mt19937 random(1);
    const auto among = [&](Index first, Index end) { return first + static_cast<Index>(random() % (end - first)); };
    Edges edges{{0, core}, {core + detour, 1}};
    for (Index v = core; v < core + detour; ++v)
        edges.push_back({v, v + 1});
    for (Index k = 0; k < n; ++k)
        edges.insert(edges.end(), {{among(0, core), among(0, core)},
                                   {among(0, core), among(0, core)},
                                   {among(0, core), among(0, core)},
                                   {among(core + detour + 1, n), among(core + detour + 1, n)}});
    for (Index k = 0; k < 5000; ++k)
        edges.push_back({among(0, n), among(0, n)});
    const Digraph graph = Digraph::fromEdges(n, edges);
    setHostThreads(2);
    Executor exec(Device::cpu());
    const Labelling result = label(algorithmNamed("auto"), exec, graph);
    setHostThreads(0);
    EXPECT_TRUE(result.labels == tarjan(graph));
    EXPECT_GT(result.leftToTarjan, detour);
    EXPECT_LT(result.leftToTarjan, n - core / 2);
}

TEST_P(Scc, HandlesDegenerateGraphs) {
    Executor exec(GetParam());
    expectLabels(exec, Digraph{}, {}, "no vertices");
    expectLabels(exec, Digraph::fromEdges(5000, {}), allAlone(5000), "no edges");
    expectLabels(exec, Digraph::fromEdges(3, Edges{{0, 0}, {0, 1}, {1, 1}, {1, 2}, {2, 2}}), {0, 1, 2}, "loops");
    expectLabels(exec, Digraph::fromEdges(4, Edges{{3, 1}, {1, 3}, {3, 1}, {1, 3}}), {0, 1, 2, 1}, "repeats");
    Edges wheel = pathEdges(2000);
    for (Index v = 1; v < 1500; ++v)
        wheel.insert(wheel.end(), {{0, v}, {v, 0}});
    std::vector<Index> expected = allAlone(2000);
    std::fill_n(expected.begin(), 1500, 0);
    expectLabels(exec, Digraph::fromEdges(2000, wheel), expected, "a wheel with a tail");
}

TEST_P(Scc, HandlesStarsAndLongCycles) {
    Executor exec(GetParam());
    constexpr Index n = 1'000'000, around = 100'000;
    Edges star;
    for (Index v = 1; v < n; ++v)
        star.push_back({0, v});
    expectLabels(exec, Digraph::fromEdges(n, star), allAlone(n), "a star");
    for (Index v = 1; v < n; ++v)
        star.push_back({v, 0});
    expectLabels(exec, Digraph::fromEdges(n, star), std::vector<Index>(n), "a two-way star");
    Edges cycle = pathEdges(around);
    cycle.push_back({around - 1, 0});
    expectLabels(exec, Digraph::fromEdges(around, cycle), std::vector<Index>(around), "a cycle");
}

TEST_P(Scc, HandlesAPathOfTenMillion) {
    Executor exec(GetParam());
    constexpr Index n = 10'000'000;
    const Digraph path = Digraph::fromEdges(n, pathEdges(n));
    // Colouring and OBF begin with the same trimming as Forward-Backward, which is all that a path needs.
    for (const Algorithm& algorithm : {algorithmNamed("tarjan"), algorithmNamed("fb"), everyAlgorithm().back()})
        EXPECT_TRUE(label(algorithm, exec, path).labels == allAlone(n)) << algorithm.name;
}

TEST_P(Scc, AutoTakesFewRoundsOnTheOthersWorstCases) {
    Executor exec(GetParam());
    constexpr Index n = 200'000;
    Edges cycle = pathEdges(n);
    cycle.push_back({n - 1, 0});
    for (const Digraph& graph : {separatePairs(n), Digraph::fromEdges(n, cycle)}) {
        CountingControl control;
        const Labelling result = label(everyAlgorithm().back(), exec, graph, control);
        EXPECT_TRUE(result.labels == tarjan(graph));
        EXPECT_LT(control.turns, 20);
        EXPECT_LE(result.leftToTarjan, n / 16);
    }
}

TEST_P(Scc, ShowsProgressAndCancelsOnItsWorstCase) {
    Executor exec(GetParam());
    for (const char* name : {"fb", "obf"}) {
        CountingControl control;
        control.cancelAt = 100;
        EXPECT_THROW(label(algorithmNamed(name), exec, separatePairs(20'000), control), Cancelled);
        EXPECT_GT(control.fraction, 0);
        EXPECT_LT(control.fraction, 0.01);
        EXPECT_EQ(exec.usedBytes(), 0);
    }
}

TEST_P(Scc, SingleStepsGiveTheSameLabels) {
    Executor exec(GetParam());
    const Digraph graph = randomGraph(1, 500);
    for (const Algorithm& algorithm : everyAlgorithm()) {
        CountingControl free, stepped;
        stepped.mostSteps = 1;
        EXPECT_EQ(label(algorithm, exec, graph, stepped).labels, label(algorithm, exec, graph, free).labels);
        EXPECT_GE(stepped.turns, 2) << algorithm.name;
    }
}

TEST_P(Scc, StaysWithinTwelveBytesAnEdgeAndFortyEightAVertex) {
    for (const Digraph& graph : {Digraph::fromEdges(50'000, {}), randomGraph(15, 50'000), randomGraph(210, 50'000)}) {
        // The CPU reads the caller's copy of the graph, which counts too.
        const std::size_t shared = GetParam().isGpu() ? 0 : sizeof(Index) * (graph.start.size() + graph.targets.size());
        for (const char* name : {"fb", "coloring", "obf"}) {
            Executor exec(GetParam());
            label(algorithmNamed(name), exec, graph);
            EXPECT_LE(exec.peakBytes() + shared, 12 * graph.edges() + 48 * graph.vertices()) << name;
        }
    }
}

TEST_P(Scc, RecordsEachVertexGettingItsComponentOnce) {
    Executor exec(GetParam());
    for (unsigned seed = 0; seed < 40; ++seed) {
        const Digraph graph = randomGraph(seed, 60);
        const std::vector<Index> labels = tarjan(graph);
        for (const char* name : {"tarjan", "fb", "coloring", "obf"}) {
            const Recording recording = label(algorithmNamed(name), exec, graph, TaskControl::none(), true).recording;
            std::vector<int> settled(graph.vertices());
            for (const Step& step : recording.steps) {
                const bool alone = step.kind == StepKind::trim || step.kind == StepKind::peel;
                for (const Index v : step.vertices) {
                    EXPECT_EQ(settled[v], 0) << name << " touches a finished vertex, seed " << seed;
                    settled[v] += int{alone || step.kind == StepKind::component};
                    EXPECT_TRUE(!alone || std::ranges::count(labels, labels[v]) == 1) << name;
                }
            }
            EXPECT_EQ(settled, std::vector<int>(graph.vertices(), 1)) << name;
            EXPECT_TRUE(std::ranges::is_sorted(recording.left, std::greater{}));
            EXPECT_EQ(recording.left.back(), 0);
        }
    }
}

} // namespace
} // namespace residua::scc
