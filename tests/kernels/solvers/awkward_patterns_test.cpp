#include "kernels/sparse/ordering.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/systems.hpp"

#include <algorithm>

namespace residua {
namespace {

using namespace test;
using AwkwardPatterns = OnEachDevice;
RUN_ON_EACH_DEVICE(AwkwardPatterns);

/// A grid's matrix with what rounding might leave of zeros across each cell: at both mirror positions, or at one.
LinearSystem withResidue(bool mirrored, double peclet = 0) {
    constexpr Index side = 40;
    const LinearSystem grid = gridSystem({side, side, 1}, peclet);
    std::vector<Matrix::Entry> entries;
    for (Index row = 0; row < side * side; ++row) {
        grid.matrix->forEachInRow(row, [&](Index column, double value) { entries.push_back({row, column, value}); });
        if (const Index across = row + side + 1; across < side * side && across % side != 0) {
            const bool above = hash64(row) % 2 == 0;
            if (mirrored || above)
                entries.push_back({row, across, 1e-17});
            if (mirrored || !above)
                entries.push_back({across, row, 1e-17});
        }
    }
    return systemOf(Matrix::fromEntries(side * side, side * side, entries));
}

Solved solveAsSymmetric(const LinearSystem& system, const char* method, Device device) {
    Solver solver(system, true, Method::parse(method), {.maxIterations = 2000}, device);
    solver.advance(2000);
    return {solver.record(), solver.iterate().solution};
}

TEST_P(AwkwardPatterns, AResidueWithoutItsMirrorChangesNoSymmetricMethod) {
    for (const char* method : {"cg+ilu", "cg+ssor", "cg+gabp", "cg+amg", "rb-sor"}) {
        const Solved expected = solveAsSymmetric(withResidue(true), method, GetParam());
        const Solved solved = solveAsSymmetric(withResidue(false), method, GetParam());
        EXPECT_EQ(solved.outcome.verdict, Verdict::converged) << method;
        EXPECT_NEAR(solved.iterations, expected.iterations, 1) << method;
        EXPECT_LT(distance(solved.x, expected.x), 1e-7) << method;
    }
}

TEST_P(AwkwardPatterns, AResidueWithoutItsMirrorLeavesSorItsOmega) {
    const SolveSettings once{.maxIterations = 1};
    const double expected = *solve(gridSystem({40, 40, 1}, 0.2), "rb-sor", GetParam(), once).omega;
    EXPECT_GT(expected, 1.5);
    EXPECT_NEAR(*solve(withResidue(false, 0.2), "rb-sor", GetParam(), once).omega, expected, 1e-6);
}

TEST(Reordering, KeepsARowToWhichNoEntryLeadsBack) {
    const std::vector<Matrix::Entry> entries{{0, 0, 1}, {0, 1, 1e-17}, {1, 1, 2}, {1, 2, -1}, {2, 1, -1}, {2, 2, 2}};
    std::vector<Index> order = reverseCuthillMcKee(Matrix::fromEntries(3, 3, entries), true, TaskControl::none());
    std::ranges::sort(order);
    EXPECT_EQ(order, naturalOrder(3));
}

// Unless the hub has the first colour, no fill is dropped, and ILU(0) is exact.
TEST_P(AwkwardPatterns, IluFactorisesAFullRowAndColumnWhereverTheyLie) {
    constexpr Index n = 200'000;
    for (const Index hub : {0, n / 2, n - 1}) {
        std::vector<Matrix::Entry> entries{{hub, hub, n}};
        for (Index row = 0; row < n; ++row)
            if (row != hub)
                entries.insert(entries.end(), {{row, row, 2}, {row, hub, -1}, {hub, row, -1}});
        const Solved solved =
            solve(systemOf(Matrix::fromEntries(n, n, entries)), "cg+ilu", GetParam(), {.tolerance = 1e-6});
        EXPECT_EQ(solved.iterations, hub == 0 ? 2 : 1) << hub;
        EXPECT_NEAR(solved.x[hub], 1, 1e-6) << "the solution is all ones";
    }
}

} // namespace
} // namespace residua
