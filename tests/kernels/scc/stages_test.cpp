#include "kernels/scc/algorithms.hpp"
#include "kernels/scc/tarjan.hpp"
#include "kernels/scc/team_search.hpp"
#include "tests/support/devices.hpp"

#include <numeric>
#include <random>

namespace residua::scc {
namespace {

enum class Numbering { own, reversed, shuffled };
constexpr Numbering everyNumbering[] = {Numbering::own, Numbering::reversed, Numbering::shuffled};

/// Between neighbours in a box, an edge leads up with one chance, and down with another or if none leads up.
struct Lattice {
    const char* name;
    std::vector<Index> sides;
    double up, down;

    Digraph graph(Numbering numbering) const {
        std::mt19937 random(1);
        const auto happens = [&](double chance) { return std::bernoulli_distribution(chance)(random); };
        const Index n = std::reduce(sides.begin(), sides.end(), 1, std::multiplies{});
        std::vector<Index> number(n);
        std::iota(number.begin(), number.end(), 0);
        if (numbering == Numbering::reversed)
            std::ranges::reverse(number);
        if (numbering == Numbering::shuffled)
            std::ranges::shuffle(number, random);
        std::vector<Digraph::Edge> edges;
        for (Index stride = 1; const Index side : sides) {
            for (Index v = 0; v < n; ++v) {
                if (v / stride % side == side - 1)
                    continue;
                const bool leadsUp = happens(up);
                if (leadsUp)
                    edges.push_back({number[v], number[v + stride]});
                if (!leadsUp || happens(down))
                    edges.push_back({number[v + stride], number[v]});
            }
            stride *= side;
        }
        return Digraph::fromEdges(n, edges);
    }
};

/// Small components in a deep order, middling ones, all sizes, and a giant that is deep.
std::vector<Lattice> lattices() {
    return {{"a sweep", {12, 12, 400}, 0.98, 0},
            {"a state space", {6, 6, 6, 6, 6, 6}, 1, 0.02},
            {"a random grid", {200, 200}, 0.5, 0},
            {"streets", {200, 200}, 0.7, 0.6}};
}

class Threads {
public:
    explicit Threads(int count) { setHostThreads(count); }
    ~Threads() { setHostThreads(0); }
    Threads(const Threads&) = delete;
    Threads& operator=(const Threads&) = delete;
};

using SccStages = test::OnEachDevice;
RUN_ON_EACH_DEVICE(SccStages);

TEST_P(SccStages, LeaveLittleOfAnyLatticeToTarjan) {
    Executor exec(GetParam());
    const Threads threads(4);
    for (const Lattice& lattice : lattices())
        for (const Numbering numbering : everyNumbering) {
            const Digraph graph = lattice.graph(numbering);
            const Labelling result = label({"all stages", "", "", false, runAllStages}, exec, graph);
            EXPECT_TRUE(result.labels == tarjan(graph)) << lattice.name;
            EXPECT_LT(result.leftToTarjan, graph.vertices() / 4) << lattice.name;
            EXPECT_TRUE(std::ranges::is_sorted(result.recording.left, std::greater{})) << lattice.name;
        }
}

TEST(Slope, FollowsTheNumbering) {
    EXPECT_EQ(slopeOf(lattices()[0].graph(Numbering::own)), Slope::up);
    EXPECT_EQ(slopeOf(lattices()[0].graph(Numbering::reversed)), Slope::down);
    EXPECT_EQ(slopeOf(lattices()[0].graph(Numbering::shuffled)), Slope::none);
    EXPECT_EQ(slopeOf(Digraph::fromEdges(9, {})), Slope::none);
}

TEST(TeamSearch, TogetherEqualsTarjanOnAnySlopeOrGivesUp) {
    const Threads threads(8);
    int finished = 0;
    for (const Lattice& lattice : lattices())
        for (const Numbering numbering : everyNumbering) {
            const Digraph graph = lattice.graph(numbering);
            for (const Slope slope : {Slope::none, Slope::up, Slope::down})
                if (std::vector<Index> labels(graph.vertices());
                    searchTogether({graph.start, graph.targets}, slope, labels)) {
                    EXPECT_TRUE(labels == tarjan(graph)) << lattice.name;
                    ++finished;
                }
        }
    EXPECT_GT(finished, 0);
    EXPECT_LT(finished, 36);
}

TEST(TeamSearch, ApartJoinsOnlyVerticesOfOneComponent) {
    const Threads threads(8);
    for (const Lattice& lattice : lattices())
        for (const Numbering numbering : everyNumbering) {
            const Digraph graph = lattice.graph(numbering);
            const std::vector<Index> labels = tarjan(graph);
            std::vector<Index> leaders(graph.vertices());
            const Index followers = searchApart({graph.start, graph.targets}, leaders);
            Index counted = 0;
            for (Index v = 0; v < graph.vertices(); ++v) {
                ASSERT_EQ(labels[leaders[v]], labels[v]) << lattice.name;
                ASSERT_EQ(leaders[leaders[v]], leaders[v]) << lattice.name;
                counted += int{leaders[v] != v};
            }
            EXPECT_EQ(followers, counted) << lattice.name;
            EXPECT_GT(followers, 0) << lattice.name;
        }
}

TEST(AutoOnCores, LeavesLittleOfALargeLatticeToTarjan) {
    const Threads threads(8);
    for (const Lattice& lattice : {Lattice{"a sweep", {80, 80, 80}, 0.98, 0}, Lattice{"streets", {750, 750}, 0.7, 0.6}})
        for (const Numbering numbering : {Numbering::own, Numbering::shuffled}) {
            Executor exec(Device::cpu());
            const Digraph graph = lattice.graph(numbering);
            const Labelling result = label(algorithmNamed("auto"), exec, graph);
            EXPECT_TRUE(result.labels == tarjan(graph)) << lattice.name;
            EXPECT_LT(result.leftToTarjan, graph.vertices() / 2) << lattice.name;
            EXPECT_GT(exec.peakBytes(), 0) << "Tarjan alone takes nothing from the executor";
        }
}

} // namespace
} // namespace residua::scc
