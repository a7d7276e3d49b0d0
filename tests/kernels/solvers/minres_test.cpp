#include "tests/support/devices.hpp"
#include "tests/support/systems.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace residua {
namespace {

using namespace test;
using Minres = OnEachDevice;
RUN_ON_EACH_DEVICE(Minres);

/// The five-point Laplacian on 24 × 24 cells, with more on its diagonal.
LinearSystem shiftedGrid(const std::function<double(Index)>& shift) {
    Matrix a = *gridSystem({24, 24, 1}).matrix;
    for (Index row = 0; row < a.rows; ++row)
        for (Index k = a.rowStart[row]; k < a.rowStart[row + 1]; ++k)
            a.values[k] += a.columns[k] == row ? shift(row) : 0;
    return systemOf(std::move(a));
}

LinearSystem helmholtz() {
    return shiftedGrid([](Index) { return -0.3; });
}

LinearSystem withBothSigns() {
    return shiftedGrid([](Index row) { return row % 7 == 0 ? -12.0 - row % 5 : row % 3; });
}

TEST_P(Minres, TakesSciPysSteps) {
    // From scipy.sparse.linalg.minres 1.18.1, with M = diag(1 / |diagonal|): the first iteration whose true residual
    // is within 1e-8, and the residual at the tenth.
    const std::tuple<LinearSystem, const char*, int, double> cases[] = {
        {gridSystem({24, 24, 1}), "minres", 44, 4.168235745721e-01},
        {helmholtz(), "minres", 52, 3.661034105514e-01},
        {withBothSigns(), "minres", 48, 3.927818630253e-02},
        {withBothSigns(), "minres+jacobi", 32, 3.702264931955e-03}};
    for (const auto& [system, method, iterations, tenth] : cases) {
        const Solved solved = solve(system, method, GetParam());
        EXPECT_EQ(solved.outcome.verdict, Verdict::converged) << iterations;
        const auto within = std::ranges::find_if(solved.history, [](double residual) { return residual <= 1e-8; });
        EXPECT_NEAR(within - solved.history.begin(), iterations, 1);
        EXPECT_NEAR(solved.history.at(10) / tenth, 1, 1e-9) << iterations;
    }
}

TEST_P(Minres, HasTheLeastResidualInItsKrylovSpace) {
    // So has GMRES, until it restarts.
    const LinearSystem system = withBothSigns();
    const Solved own = solve(system, "minres", GetParam(), {.maxIterations = 20});
    const Solved gmres = solve(system, "gmres", GetParam(), {.maxIterations = 20});
    EXPECT_LT(distance(own.history, gmres.history), 1e-10);
    EXPECT_LT(distance(own.x, gmres.x), 1e-9);
}

TEST_P(Minres, EndsAfterAsManyStepsAsThereAreEigenvalues) {
    std::vector<Matrix::Entry> entries(60);
    for (Index row = 0; row < 60; ++row)
        entries[row] = {row, row, row % 4 - 1.5};
    const LinearSystem system = systemOf(Matrix::fromEntries(60, 60, entries));
    EXPECT_EQ(solve(system, "minres", GetParam()).iterations, 4);
    EXPECT_EQ(solve(system, "minres+jacobi", GetParam()).iterations, 2) << "|D|⁻¹A has only 1 and -1";
    // CG divides by zero in its first step here.
    const Solved swap =
        solve({std::make_shared<const Matrix>(Matrix::dense(2, 2, {0, 1, 1, 0})), {1, 0}}, "minres", GetParam());
    EXPECT_EQ(swap.iterations, 2);
    EXPECT_EQ(swap.x, (std::vector{0.0, 1.0}));
}

TEST_P(Minres, ItsCurveIsTheEuclideanResidualUnderEveryPreconditioner) {
    LinearSystem definite = shiftedGrid([](Index row) { return std::pow(10, row % 5 - 3); });
    Matrix negated = *definite.matrix;
    for (double& value : negated.values)
        value = -value;
    for (const LinearSystem& system : {definite, systemOf(negated)})
        for (const SolverType& preconditioner : preconditioners().types) {
            SCOPED_TRACE(preconditioner.name);
            // These need fields, or leave no curve.
            if (preconditioner.traits.splits || preconditioner.traits.direct || preconditioner.traits.varies)
                continue;
            const Solved solved =
                solve(system, "minres+" + std::string(preconditioner.name), GetParam(), {.traceTrueResidual = true});
            EXPECT_EQ(solved.outcome.verdict, Verdict::converged);
            ASSERT_GT(solved.trueResiduals.size(), 3U);
            for (const auto& [iteration, residual] : solved.trueResiduals)
                EXPECT_NEAR(solved.history.at(iteration), residual, 1e-6 * residual + 1e-13) << iteration;
        }
}

TEST_P(Minres, RestartsInMixedPrecisionWhateverTheBatches) {
    const SolveSettings settings{.tolerance = 1e-11, .precision = Precision::mixed};
    for (const char* method : {"minres", "minres+jacobi", "minres+ssor", "minres+ilu"}) {
        const Solved solved = solve(helmholtz(), method, GetParam(), settings);
        EXPECT_EQ(solved.outcome.verdict, Verdict::converged) << method;
        EXPECT_GT(solved.restarts, 1) << method;
        EXPECT_TRUE(solve(helmholtz(), method, GetParam(), settings, 7).x == solved.x) << method;
    }
}

TEST_P(Minres, AnIndefinitePreconditionerIsABreakdown) {
    const Solved solved = solve(withBothSigns(), "minres+ssor", GetParam());
    EXPECT_EQ(solved.outcome.verdict, Verdict::breakdown);
    EXPECT_EQ(solved.outcome.why.reason, Reason::indefinitePreconditioner);
}

} // namespace
} // namespace residua
