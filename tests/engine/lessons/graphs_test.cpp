#include "engine/base/input_error.hpp"
#include "engine/lessons/numerics/beliefs.hpp"
#include "engine/lessons/numerics/cycle_search.hpp"
#include "engine/lessons/numerics/path_planning.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace residua {
namespace {

constexpr GridShape floorShape{41, 27, 1};

TEST(LessonBeliefs, MessagesOnAChainAreThePivotsOfGaussianElimination) {
    const Beliefs beliefs = propagateBeliefs(chainNetwork(6), 5);
    ASSERT_EQ(beliefs.rounds[5].messages.size(), 10);
    for (const BeliefRound::Message& message : beliefs.rounds[5].messages) {
        const double behind = message.to > message.from ? message.to : 5 - message.to;
        EXPECT_NEAR(message.precision, -behind / (behind + 1), 1e-14);
        EXPECT_NEAR(message.mean, behind / 2, 1e-14);
    }
    for (int i = 0; i < 6; ++i)
        EXPECT_NEAR(beliefs.rounds[5].x[i], (i + 1) * (6 - i) / 2.0, 1e-13);
    EXPECT_GT(beliefs.rounds[4].error, 1e-3);
}

TEST(LessonBeliefs, RoundsAreTheSolversIterations) {
    for (const Network& network : {latticeNetwork(std::string(17, '1')), meshNetwork(60), meshNetwork(140)}) {
        const Beliefs beliefs = propagateBeliefs(network, 10);
        const std::vector<double> errors = errorsOf("gabp-sync", network, beliefs.solution, 10);
        for (int round = 1; round <= 10; ++round)
            EXPECT_NEAR(beliefs.rounds[round].error / errors.at(round), 1, 1e-8);
    }
}

TEST(LessonBeliefs, TheMeshsEntriesAreCotangents) {
    for (const double degrees : {60.0, 130.0}) {
        const Network network = meshNetwork(degrees);
        const double apex = degrees * std::numbers::pi / 180;
        ASSERT_EQ(network.unknowns(), 19);
        for (Index i = 0; i < 19; ++i)
            network.system.matrix->forEachInRow(i, [&](Index j, double entry) {
                const bool level = network.places[i].imag() == network.places[j].imag();
                const double expected = level ? -1 / std::tan(apex) : -std::tan(apex / 2);
                EXPECT_NEAR(entry, i != j ? expected : 2 / std::tan(apex) + 4 * std::tan(apex / 2), 1e-12);
            });
    }
}

void expectAllArrive(const Floor& floor) {
    const Descent descent = descend(floor, rescaledPotential(floor).height);
    const std::vector<Index> distance = distancesToGoal(floor);
    int wrong = 0;
    for (Index start = 0; start < floor.shape.cells(); ++start) {
        Index cell = start;
        for (Index moves = 0; moves < floor.shape.cells() && descent.next[cell] != cell; ++moves)
            cell = descent.next[cell];
        const bool arrives = cell == floor.goal;
        wrong += arrives != (distance[start] >= 0) || arrives != (descent.arrives[start] != 0) ? 1 : 0;
    }
    EXPECT_EQ(wrong, 0);
}

/// Walls on every third diagonal, with doors at alternate ends: two cells in three are corridor.
Floor staircase() {
    Floor floor{floorShape, std::vector<std::uint8_t>(floorShape.cells()), 0};
    for (Index diagonal = 2; diagonal < floorShape.nx + floorShape.ny - 1; diagonal += 3) {
        const Index first = std::max(0, diagonal - floorShape.ny + 1), last = std::min(diagonal, floorShape.nx - 1);
        for (Index column = first; column <= last; ++column)
            floor.walls[(diagonal - column) * floorShape.nx + column] = column != (diagonal % 2 == 0 ? first : last);
    }
    return floor;
}

TEST(LessonPaths, TheGapAlongTheLongestSerpentineIsThatOfTheoryFarBelowTheSmallestDouble) {
    const Floor floor = serpentine(floorShape, floorShape.ny);
    const std::vector<Index> distance = distancesToGoal(floor);
    const Index last = std::ranges::max(distance);
    ASSERT_EQ(last, 14 * 41 + 12);
    // The gap is sinh((last + 1 - k) θ) / sinh((last + 1) θ), with cosh θ = 2.
    const double ratio = 2 - std::sqrt(3.0);
    const Potential potential = rescaledPotential(floor);
    for (Index cell = 0; cell < floorShape.cells(); ++cell)
        if (const Index k = distance[cell]; k >= 0) {
            EXPECT_NEAR(potential.logGap[cell],
                        k * std::log10(ratio) + std::log10(1 - std::pow(ratio, 2 * (last + 1 - k))), 1e-4);
        }

    const Descent plain = descend(floor, plainPotential(floor, 10'000).height);
    EXPECT_NEAR(std::ranges::count(plain.arrives, 1), std::log(0x1p-53) / std::log(ratio), 2.5);
}

TEST(LessonPaths, PathsArriveFromEveryCellThatIsNotCutOff) {
    for (const Index rows : {0, 1, 7, 15, 27})
        expectAllArrive(serpentine(floorShape, rows));
    Floor longest = staircase();
    EXPECT_GT(std::ranges::max(distancesToGoal(longest)), 650);
    expectAllArrive(longest);
    longest.goal = floorShape.cells() / 2;
    expectAllArrive(longest);
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        Floor floor = serpentine(floorShape, seed % 2 == 0 ? 0 : 27);
        for (Index cell = 0; cell < floorShape.cells(); ++cell)
            if (const double chance = hashToUnit(seed << 32 | cell); chance < 0.007 * static_cast<double>(seed))
                floor.walls[cell] = seed % 2 == 0;
        floor.goal = static_cast<Index>(hash64(seed) % floorShape.cells());
        floor.walls[floor.goal] = 0;
        expectAllArrive(floor);
    }
}

TEST(LessonPaths, AGoalThatIsWalledInIsReachedFromNowhere) {
    Floor floor = serpentine(floorShape, 0);
    floor.walls[1] = floor.walls[floorShape.nx] = 1;
    expectAllArrive(floor);
    EXPECT_EQ(std::ranges::count(descend(floor, plainPotential(floor, 1000).height).arrives, 1), 1);
}

TEST(LessonCycles, AllAlgorithmsFollowTheDefinitionThroughEdits) {
    const std::vector<Index> ofMixed{0, 1, 1, 1, 4, 4, 4, 4, 8, 8, 8, 11, 11, 13, 14, 15, 15, 15};
    EXPECT_EQ(labelsByDefinition(Sketch::parse("mixed").graph().adjacency), ofMixed);
    for (const std::string name : {"mixed", "ring", "necklace", "star"}) {
        Sketch sketch = Sketch::parse(name);
        for (std::uint64_t edit = 0; sketch.places.size() > 1; ++edit) {
            const auto from = static_cast<Index>(hash64(2 * edit) % sketch.places.size()),
                       to = static_cast<Index>(hash64(2 * edit + 1) % sketch.places.size());
            from == to ? sketch.remove(from) : sketch.toggle({from, to});
            sketch = Sketch::parse(sketch.text());
            const Digraph graph = sketch.graph().adjacency;
            for (const std::string_view algorithm : {"tarjan", "fb", "coloring", "obf"})
                ASSERT_EQ(searchCycles(graph, algorithm).labels, labelsByDefinition(graph)) << sketch.text();
        }
    }
}

TEST(LessonCycles, TarjansMarksAreThoseWorkedOutOnPaper) {
    // A leads to B and then D. B, C and A form a cycle, D reaches it across at C, and E is a dead end of D.
    const Digraph graph = Sketch::parse("0,0;0,0;0,0;0,0;0,0/ABADBCCADCDE").graph().adjacency;
    const std::vector<scc::Step> steps = searchCycles(graph, "tarjan").recording.steps;
    const auto after = [&](std::size_t count) {
        std::string text;
        for (const auto [number, low] : tarjanMarksAfter(graph, std::span(steps).first(count)))
            text += std::to_string(number) + "/" + std::to_string(low) + " ";
        return text;
    };
    ASSERT_EQ(steps.size(), 5U + 2);
    EXPECT_EQ(after(3), "1/1 2/2 3/3 0/0 0/0 ");
    EXPECT_EQ(after(4), "1/1 2/1 3/1 4/4 0/0 ");
    EXPECT_EQ(after(7), "1/1 2/1 3/1 4/3 5/5 ") << "an arrow across takes the number of its end, not the low";
}

TEST(LessonCycles, TextThatIsNoGraphIsRefused) {
    for (const std::string text : {"", "/", "1,2", "1,2;3,4/AC", "1,2;3,4/A", "1,2/AA", "1;2/", "rings"})
        EXPECT_THROW(Sketch::parse(text), InputError) << text;
}

} // namespace
} // namespace residua
