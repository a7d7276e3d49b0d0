// What `auto` chooses, and what runs share.

#include "engine/analysis/multigrid_levels.hpp"
#include "engine/io/load.hpp"
#include "engine/problem/make_problem.hpp"
#include "engine/run/race.hpp"
#include "kernels/sparse/real_equivalent.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"
#include "tests/support/grids.hpp"
#include "tests/support/systems.hpp"

#include <gmock/gmock.h>

#include <set>

namespace residua::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

std::shared_ptr<const Problem> bareProblem(Matrix matrix, std::vector<double> rhs = {},
                                           const ProblemSetup& setup = {}) {
    return makeProblem(std::make_shared<const Input>(
                           Input{.matrix = std::make_shared<const Matrix>(std::move(matrix)), .rhs = std::move(rhs)}),
                       setup);
}

residua::Run runOn(const Problem& problem, const RunRequest& request, RaceOptions options = {}) {
    return *race(problem, {&request, 1}, std::move(options)).front();
}

Matrix planeDiffusion(int n, double mass = 0) {
    Matrix matrix = bilinearMatrix(evenPoints(n), evenPoints(n), [](int, int) { return std::array{1.0, 0.0, 1.0}; });
    for (double& value : matrix.values)
        value += mass * (value > 0 ? 4 : 1);
    return matrix;
}

TEST(Auto, SeesFromAFewIterationsThatALargeSystemIsEasy) {
    const residua::Run run = runOn(*bareProblem(planeDiffusion(300, 1)), {"auto", Device::cpu()});
    EXPECT_EQ(run.outcome.verdict, Verdict::converged);
    EXPECT_EQ(run.method, "cg+jacobi") << run.choice;
}

TEST(Auto, LeavesASlowMethodEarlyHoweverTheRunIsWatched) {
    const auto wave = bareProblem(planeDiffusion(200, -0.001));
    const residua::Run run = runOn(*wave, {"auto", Device::cpu()});
    EXPECT_EQ(run.outcome.verdict, Verdict::converged);
    EXPECT_EQ(run.method, "direct");
    EXPECT_THAT(run.choice, testing::ContainsRegex("was slow after [1-3][0-9] iterations"));
    EXPECT_EQ(runOn(*wave, {"auto", Device::cpu()}, {.watched = true}).choice, run.choice);
}

TEST(Auto, IteratesBrieflyWhereTheDiagonalIsNearlyImaginary) {
    // Eddy currents in a good conductor: a well-conditioned mass term dominates.
    Matrix mass = planeDiffusion(50);
    for (double& value : mass.values)
        value = value > 0 ? 16 : 2;
    const residua::Run run =
        runOn(*bareProblem(realEquivalent(planeDiffusion(50), mass)), {"auto", Device::cpu(), {}, false});
    EXPECT_EQ(run.outcome.verdict, Verdict::converged);
    EXPECT_LT(run.iterations, 100) << run.choice;
}

class AutoOnEachDevice : public OnEachDevice {};
RUN_ON_EACH_DEVICE(AutoOnEachDevice);

TEST_P(AutoOnEachDevice, SplitsASaddlePointAndFollowsEachField) {
    const LinearSystem stokes = staggeredFlow(100, false);
    const residua::Run run =
        runOn(*bareProblem(*stokes.matrix, stokes.rhs), {"fgmres+schur", GetParam()}, {.watched = true});
    ASSERT_EQ(run.outcome.verdict, Verdict::converged);
    ASSERT_EQ(run.fields.size(), 2U);
    EXPECT_EQ(run.fields[1].history.front(), (TrueResidual{0, 0})) << "the constraint has no load";
    EXPECT_NEAR(std::hypot(run.fields[0].history.back().residual, run.fields[1].history.back().residual), run.residual,
                1e-6 * run.residual);
    EXPECT_EQ(runOn(*bareProblem(*stokes.matrix, stokes.rhs), {"auto", GetParam(), {}, false}).outcome.verdict,
              Verdict::converged);
}

TEST_P(AutoOnEachDevice, ABareStiffnessMatrixGetsItsRotations) {
    ProblemSetup setup{.physics = Physics::elasticity, .refinements = 1};
    setup.fixes = {{"@0,0,0", Assignment::all, "0"}};
    const auto assembled = makeProblem(loadInput(sourcePath("resources/samples/bracket.msh")), setup);
    const residua::Run known = runOn(*assembled, {"cg+amg", GetParam()});
    const residua::Run bare =
        runOn(*bareProblem(*assembled->system->matrix, assembled->system->rhs), {"cg+amg", GetParam()});
    EXPECT_THAT(bare.notes, Contains(HasSubstr("rotations")));
    EXPECT_TRUE(isSuccess(bare.outcome.verdict));
    EXPECT_LE(bare.iterations, 1.6 * static_cast<double>(known.iterations));
}

TEST_P(AutoOnEachDevice, AKeptSetUpGivesWhatAFreshOneDoes) {
    const auto first = bareProblem(planeDiffusion(40));
    std::vector<Problem> further(2, *first);
    further[0].system->rhs.assign(first->system->rhs.size(), 0);
    for (std::size_t row = 0; double& b : further[1].system->rhs)
        b = 1e80 * hashToUnit(row++);
    for (const RunRequest& request : {RunRequest{"cg+amg", GetParam()},
                                      {"gmres+ilu", GetParam(), {.treatments = {.scale = true, .reorder = true}}},
                                      {"direct"},
                                      {"auto", GetParam()}}) {
        KeptSetups kept;
        runOn(*first, request, {.kept = &kept});
        const SolveSession* session = kept.front().session.get();
        for (const Problem& problem : further) {
            const residua::Run again = runOn(problem, request, {.kept = &kept});
            EXPECT_EQ(kept.front().session.get(), session);
            EXPECT_EQ(again.frames.back()->solution, runOn(problem, request).frames.back()->solution) << request.name();
        }
    }
}

TEST(Hierarchy, HasTheRunsLevelsAndItsRate) {
    const auto problem = bareProblem(planeDiffusion(60));
    for (const char* method : {"cg+amg(coarsening=classical)", "cg+amg(coarsening=aggregation)"}) {
        const residua::Run run = runOn(*problem, {method, Device::cpu(), {.treatments = {.reorder = true}}});
        MultigridLevels all;
        all.build(*problem, run, TaskControl::none());
        const Hierarchy& hierarchy = *all.find(run);
        ASSERT_GE(hierarchy.levels.size(), 3U);
        double shares = hierarchy.shareOf(0);
        for (std::size_t level = 1; level < hierarchy.levels.size(); ++level) {
            const std::vector<double> marks = hierarchy.marksOf(level);
            const auto marked = hierarchy.levels[0].isAggregated ? std::ssize(std::set(marks.begin(), marks.end()))
                                                                 : std::ranges::count(marks, 1.0);
            EXPECT_EQ(marked, hierarchy.levels[level].unknowns) << method;
            EXPECT_THAT(run.notes.back(), HasSubstr(std::to_string(marked)));
            shares += hierarchy.shareOf(level);
        }
        EXPECT_NEAR(shares, 1, 1e-12);
        EXPECT_THAT(hierarchy.rate, testing::AllOf(testing::Gt(0.01), testing::Lt(0.8)));
        EXPECT_LT(std::abs(std::ranges::max(hierarchy.cycleError, {}, [](double e) { return std::abs(e); })), 0.5);
    }
}

} // namespace
} // namespace residua::test
