#include "tests/support/devices.hpp"
#include "tests/support/grids.hpp"
#include "tests/support/systems.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace residua::test {
namespace {

class Multigrid : public OnEachDevice {
protected:
    /// The residual, not the verdict, since rounding stops some of these near the tolerance.
    static std::int64_t iterationsOn(const Matrix& matrix, const std::string& method) {
        const Solved solved = solve(systemOf(matrix), method, GetParam(), {.tolerance = 1e-6, .maxIterations = 300});
        EXPECT_TRUE(isSuccess(solved.outcome.verdict)) << method;
        return solved.iterations;
    }
};
RUN_ON_EACH_DEVICE(Multigrid);

Matrix flatCells(int n) {
    std::vector<double> ys{0};
    for (int k = 0; k < n; ++k)
        ys.push_back(std::pow(1e-4, 1 - k / (n - 1.0)));
    return bilinearMatrix(evenPoints(n), ys, [](int, int) { return std::array{1.0, 0.0, 1.0}; });
}

Matrix rotated(int n) {
    return bilinearMatrix(evenPoints(n), evenPoints(n), [](int, int) { return std::array{0.501, 0.5, 0.501}; });
}

Matrix chequered(int n) {
    return bilinearMatrix(evenPoints(n), evenPoints(n), [=](int i, int j) {
        const double k = (5 * i / n + 5 * j / n) % 2 == 0 ? 1 : 1e5;
        return std::array{k, 0.0, k};
    });
}

TEST_P(Multigrid, TakesHardlyMoreIterationsOnNineTimesTheUnknowns) {
    for (const auto& [name, make] : {std::pair("flat", &flatCells), {"rotated", &rotated}, {"chequered", &chequered}}) {
        const std::int64_t small = iterationsOn(make(60), "cg+amg"), large = iterationsOn(make(180), "cg+amg");
        EXPECT_LE(large, 40) << name;
        // No coarse grid follows a rotated direction exactly.
        EXPECT_LE(large, (make == &rotated ? 1.75 : 1.5) * static_cast<double>(small) + 2) << name;
    }
}

TEST_P(Multigrid, AggregatesOnlyAnEvenMedium) {
    const auto levelsOf = [](const Matrix& matrix) {
        return solve(systemOf(matrix), "cg+amg", GetParam(), {.maxIterations = 1}).notes.back().reason;
    };
    EXPECT_EQ(levelsOf(*gridSystem({20, 20, 20}).matrix), Reason::aggregationLevels);
    for (const auto make : {flatCells, rotated, chequered})
        EXPECT_EQ(levelsOf(make(180)), Reason::classicalLevels);
}

TEST_P(Multigrid, CoarseningSmootherAndCoarseSolverCombineFreely) {
    const Matrix matrix = chequered(100);
    for (const std::string coarsening : {"classical", "aggregation"})
        for (const char* more : {"", ",smoother=ssor", ",coarse=direct", ",smoother=ilu,coarse=direct"})
            EXPECT_LE(iterationsOn(matrix, "cg+amg(coarsening=" + coarsening + more + ")"), 60) << coarsening << more;
}

TEST_P(Multigrid, ASystemThatTheCoarseSolverTakesWholeIsSolvedAtOnce) {
    EXPECT_EQ(iterationsOn(rotated(30), "cg+amg(coarse=direct)"), 1);
}

TEST_P(Multigrid, BuildsTheLevelsThatTheHostBuilds) {
    const LinearSystem system = systemOf(flatCells(90));
    for (const char* method : {"cg+amg", "cg+amg(coarsening=aggregation)"}) {
        const SolveSettings settings{.maxIterations = 5};
        const Solved own = solve(system, method, GetParam(), settings),
                     host = solve(system, method, Device::cpu(), settings);
        ASSERT_GE(host.notes.back().numbers.size(), 3U);
        EXPECT_EQ(own.notes.back().numbers[1], host.notes.back().numbers[1]) << method;
        EXPECT_LT(distance(own.x, host.x), 1e-2) << method;
    }
}

} // namespace
} // namespace residua::test
