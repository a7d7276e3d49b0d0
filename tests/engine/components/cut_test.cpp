#include "engine/base/input_error.hpp"
#include "engine/builtin/builtins.hpp"
#include "engine/components/cuts/cut.hpp"
#include "engine/io/load.hpp"
#include "tests/support/files.hpp"

#include <random>
#include <set>

namespace residua {
namespace {

using Edge = Digraph::Edge;
constexpr double never = std::numeric_limits<double>::infinity();

/// A small graph with repeated edges and self-loops, and what cutting each pair costs.
struct Puzzle {
    Decomposition split;
    std::map<Edge, double> costs;
};

Puzzle randomPuzzle(unsigned seed) {
    std::mt19937 random(seed);
    const auto below = [&](unsigned end) { return static_cast<Index>(random() % end); };
    const Index vertices = 1 + below(12), edges = below(5 * vertices), kind = below(4);
    Graph graph;
    GraphAttribute& weights = graph.edgeAttributes.emplace_back("w");
    Puzzle puzzle;
    for (Index k = 0; k < edges; ++k) {
        const Edge edge = graph.listedEdges.emplace_back(below(vertices), below(vertices));
        const double weight = kind == 1 ? below(6) : kind == 2 ? (1 + below(1000)) / 7.0 : std::pow(10.0, below(9) - 6);
        weights.set(k, fmt::to_string(weight));
        puzzle.costs[edge] = kind == 0 ? 1 : puzzle.costs[edge] + weight;
    }
    graph.adjacency = Digraph::fromEdges(vertices, graph.listedEdges);
    puzzle.split = decompose(std::make_shared<const Graph>(graph));
    puzzle.split.edits.weight = kind == 0 ? "" : "w";
    for (auto& [edge, cost] : puzzle.costs)
        if (seed % 3 == 0 && below(6) == 0) {
            puzzle.split.edits.kept.push_back(edge);
            cost = never;
        }
    return puzzle;
}

/// Over all orders, by the best order of each subset that comes first.
double bruteForceMinimum(Index vertices, const std::map<Edge, double>& costs) {
    const std::vector<std::pair<Edge, double>> listed(costs.begin(), costs.end());
    std::vector<double> best(std::size_t{1} << vertices, never), back(vertices);
    best[0] = 0;
    for (unsigned placed = 0; placed < best.size(); ++placed) {
        std::ranges::fill(back, 0);
        for (const auto& [edge, cost] : listed)
            if (edge.source == edge.target || (placed >> edge.target & 1) != 0)
                back[edge.source] += cost;
        for (Index v = 0; v < vertices; ++v)
            if ((placed >> v & 1) == 0)
                best[placed | 1U << v] = std::min(best[placed | 1U << v], best[placed] + back[v]);
    }
    return best.back();
}

/// The vertices that reach themselves without these edges.
Index countOnCycles(const Digraph& graph, const std::set<Edge>& without) {
    Index count = 0;
    for (Index start = 0; start < graph.vertices(); ++start) {
        std::vector<bool> reached(graph.vertices());
        for (std::vector<Index> queue{start}; !queue.empty();) {
            const Index v = queue.back();
            queue.pop_back();
            for (const Index next : graph.successors(v))
                if (!reached[next] && !without.contains({v, next})) {
                    reached[next] = true;
                    queue.push_back(next);
                }
        }
        count += reached[start] ? 1 : 0;
    }
    return count;
}

void expectRightEntries(const Digraph& graph, const EdgeCut& cut) {
    const Index tangled = countOnCycles(graph, {});
    std::set<Edge> gone;
    Index left = tangled;
    for (const EdgeCut::Entry& entry : cut.entries) {
        gone.insert(entry.edge);
        EXPECT_EQ(entry.frees, tangled - countOnCycles(graph, {entry.edge}));
        left -= entry.freesInTurn;
        EXPECT_EQ(left, countOnCycles(graph, gone));
    }
    EXPECT_EQ(left, 0);
    for (const EdgeCut::Entry& entry : cut.entries) {
        std::set<Edge> others = gone;
        others.erase(entry.edge);
        EXPECT_GT(countOnCycles(graph, others), 0) << "an edge need not be cut";
    }
}

TEST(Cuts, EqualTheBruteForceMinimum) {
    int refused = 0;
    for (unsigned seed = 0; seed < 1500 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        const auto [split, costs] = randomPuzzle(seed);
        const double least = bruteForceMinimum(split.graph->adjacency.vertices(), costs);
        if (least == never) {
            EXPECT_THROW(findCut(split), InputError);
            ++refused;
            continue;
        }
        const EdgeCut cut = findCut(split, 600);
        double paid = 0;
        for (const EdgeCut::Entry& entry : cut.entries)
            paid += costs.at(entry.edge);
        EXPECT_NEAR(paid, least, 1e-10 * least);
        EXPECT_NEAR(cut.weight, least, 1e-10 * least);
        EXPECT_TRUE(cut.isMinimum());
        expectRightEntries(split.graph->adjacency, cut);

        const EdgeCut hasty = findCut(split, 0);
        EXPECT_LE(hasty.lowerBound, least * (1 + 1e-10));
        EXPECT_GE(hasty.weight, least * (1 - 1e-10));
    }
    EXPECT_GT(refused, 20);
}

/// In a tournament no edges cancel, and disjoint cycles seldom prove the minimum.
TEST(Cuts, AreNotCalledLeastWhereRoundingHidesTheLightEdges) {
    for (unsigned seed = 0; seed < 20; ++seed) {
        // A tournament of light edges shares its first vertex with a heavy triangle.
        constexpr Index light = 11;
        constexpr double heavy = 1e14;
        std::mt19937 random(seed);
        std::map<Edge, double> costs{{{0, light}, heavy}, {{light, light + 1}, heavy}, {{light + 1, 0}, heavy}};
        for (Index a = 0; a < light; ++a)
            for (Index b = 0; b < a; ++b)
                costs[random() % 2 == 0 ? Edge{a, b} : Edge{b, a}] = 1;
        Graph graph;
        GraphAttribute& weights = graph.edgeAttributes.emplace_back("w");
        for (const auto& [edge, cost] : costs) {
            weights.set(static_cast<Index>(graph.listedEdges.size()), fmt::to_string(cost));
            graph.listedEdges.push_back(edge);
        }
        graph.adjacency = Digraph::fromEdges(light + 2, graph.listedEdges);
        Decomposition split = decompose(std::make_shared<const Graph>(graph));
        split.edits.weight = "w";
        const EdgeCut cut = findCut(split, 1);
        EXPECT_LE(cut.lowerBound, bruteForceMinimum(light + 2, costs)) << seed;
        EXPECT_GT(cut.lowerBound, 0.999 * heavy);
    }
}

TEST(Cuts, OfTournamentsNeedTheIntegerProgram) {
    constexpr Index vertices = 13;
    int unproved = 0;
    for (unsigned seed = 0; seed < 25; ++seed) {
        std::map<Edge, double> costs;
        Graph graph;
        for (Index a = 0; a < vertices; ++a)
            for (Index b = 0; b < a; ++b)
                costs[graph.listedEdges.emplace_back(hash64(seed * 1000 + a * vertices + b) % 2 == 0 ? Edge{a, b}
                                                                                                     : Edge{b, a})] = 1;
        graph.adjacency = Digraph::fromEdges(vertices, graph.listedEdges);
        const Decomposition split = decompose(std::make_shared<const Graph>(graph));
        const EdgeCut cut = findCut(split, 600);
        EXPECT_EQ(cut.weight, bruteForceMinimum(vertices, costs)) << seed;
        EXPECT_EQ(cut.lowerBound, cut.weight) << seed;
        unproved += findCut(split, 0).isMinimum() ? 0 : 1;
    }
    EXPECT_GT(unproved, 5);
}

TEST(Cuts, OfALargeGraphLeaveNoCycleAndHaveABound) {
    const Decomposition split = decompose(makeBuiltin("random:20000:3")->graph);
    const EdgeCut cut = findCut(split, 0);
    GraphEdits edits;
    Index freed = 0;
    for (const EdgeCut::Entry& entry : cut.entries) {
        edits.removed.push_back(entry.edge);
        freed += entry.freesInTurn;
    }
    EXPECT_EQ(decompose(editedGraph(split.graph, edits)).runs[0].largest, 1);
    EXPECT_GE(freed, split.runs[0].largest);
    EXPECT_LT(cut.lowerBound, cut.weight);
    EXPECT_GT(cut.lowerBound, cut.weight / 3);
    EXPECT_EQ(findCut(split, 0).order, cut.order);
}

TEST(Cuts, KeepTheRestOfAnEarlierCut) {
    const Decomposition split = decompose(makeBuiltin("grid:12")->graph);
    const EdgeCut cut = findCut(split, 600);
    const GraphEdits edits{.removed = {cut.entries[0].edge}};
    const EdgeCut rest = findCut(decompose(editedGraph(split.graph, edits), {.edits = edits}), 600, &cut);
    EXPECT_EQ(rest.weight, cut.weight - 1);
    for (const EdgeCut::Entry& entry : rest.entries)
        EXPECT_TRUE(cut.has(entry.edge));
}

TEST(Cuts, CanBeCancelledAtAnyStage) {
    struct Impatient : TaskControl {
        int left = 0;
        void report(std::string_view /*stage*/, double /*fraction*/) override {
            if (--left < 0)
                throw Cancelled();
        }
    } control;
    const Decomposition split = decompose(makeBuiltin("random:300:6")->graph);
    for (const int reports : {0, 10, 400, 4000, 20'000}) {
        control.left = reports;
        EXPECT_THROW(findCut(split, 600, nullptr, control), Cancelled) << reports;
    }
}

/// The minima are igraph's, with each self-loop and without repeated edges.
TEST(Cuts, OfPublicGraphsEqualAnotherProgramsMinimum) {
    REQUIRE_CORPUS();
    for (const auto& [file, least] : {std::pair{"../cases/pip_imports.csv", 6},
                                      {"graphs/NaN.dot", 29},
                                      {"graphs/hartford_drug.edgelist", 55},
                                      {"graphs/vasy_8_24.aut", 179}}) {
        const EdgeCut cut = findCut(decompose(loadInput(test::corpusPath(file), {InputKind::graph})->graph), 600);
        EXPECT_EQ(cut.entries.size(), least) << file;
        EXPECT_TRUE(cut.isMinimum()) << file;
    }
}

} // namespace
} // namespace residua
