// A run that succeeds is right, in any units.

#include "engine/analysis/estimate_spectrum.hpp"
#include "engine/io/load.hpp"
#include "engine/problem/make_problem.hpp"
#include "engine/run/race.hpp"
#include "engine/run/rerun.hpp"
#include "engine/study/fields.hpp"
#include "tests/engine/run/hard_systems.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/systems.hpp"

#include <cmath>

namespace residua {
namespace {

using namespace test;

constexpr double promised = 1e-4;

class RightAnswer : public OnEachDevice {
protected:
    static residua::Run run(const Problem& problem, const std::string& method, const SolveSettings& settings = {},
                            bool allowDirect = true) {
        const RunRequest request{method, method == "sparse-lu" ? Device::cpu() : GetParam(), settings, allowDirect};
        return *race(problem, {&request, 1}).front();
    }

    /// Whether the method succeeds. If it does its answer must be right, and if not no worse than its start.
    static bool solves(const HardSystem& system, const Problem& problem, const std::string& method,
                       const SolveSettings& settings = {}, bool allowDirect = true) {
        const residua::Run ended = run(problem, method, settings, allowDirect);
        SCOPED_TRACE(system.name + ": " + method + ": " + ended.outcome.reason);
        EXPECT_NE(ended.outcome.verdict, Verdict::failed);
        if (isSuccess(ended.outcome.verdict)) {
            EXPECT_LE(system.errorOf(resultOf(problem, ended)->solution), promised);
            EXPECT_LE(ended.errorEstimate, promised);
        } else if (!ended.frames.empty()) {
            EXPECT_LE(ended.residual, 1 + 1e-12);
        }
        return isSuccess(ended.outcome.verdict);
    }

    /// Returns how many methods succeed.
    static int tryEveryMethod(const HardSystem& system, Precision precision) {
        const auto problem = system.problem();
        int successes = 0;
        for (const std::string& method : everyMethod())
            successes += solves(system, *problem, method, {.maxIterations = 1500, .precision = precision}) ? 1 : 0;
        for (const char* method : {"fgmres+schur", "minres+schur", "fgmres+schur(approximation=commutator)",
                                   "cg+amg(coarsening=aggregation)", "qmrcgstab+ilu(fill=1,ordering=natural)"})
            solves(system, *problem, method, {.maxIterations = 1500, .precision = precision});
        solves(system, *problem, "auto", {.maxIterations = 3000, .precision = precision}, false);
        for (const char* method : {"auto", "direct", "sparse-lu"})
            if (!solves(system, *problem, method) && system.name.find("inclusion 1e+13") == std::string::npos)
                ADD_FAILURE() << method << " does not solve " << system.name;
        return successes;
    }
};
RUN_ON_EACH_DEVICE(RightAnswer);

TEST_P(RightAnswer, EveryMethodOnTheHardKindsAsTheyCome) {
    int successes = 0;
    for (const HardSystem& system : hardSystems())
        successes += tryEveryMethod(system, Precision::float64) + tryEveryMethod(system, Precision::mixed);
    EXPECT_GT(successes, 450) << "refusing everything is no way to be right";
}

TEST_P(RightAnswer, EveryMethodOnTheHardKindsInSeededUnits) {
    const char* longer = std::getenv("RESIDUA_ROUNDS");
    const int rounds = longer != nullptr ? std::stoi(longer) : 8;
    int successes = 0;
    for (std::uint64_t seed = 0; const HardSystem& system : hardSystems())
        for (int round = 0; round < rounds; ++round)
            successes += tryEveryMethod(rescaled(system, seed++), Precision::float64);
    EXPECT_GT(successes, 140 * rounds) << "refusing everything is no way to be right";
}

TEST_P(RightAnswer, AnErrorThatLeavesAlmostNoResidualIsPursued) {
    for (const HardSystem& system : hiddenErrorSystems())
        EXPECT_GE(tryEveryMethod(system, Precision::float64), 2) << system.name;
}

TEST_P(RightAnswer, UnitsThatMirrorAContrastDoNotHideIt) {
    for (const std::uint64_t seed : {206, 222})
        tryEveryMethod(rescaled(penaltySystem(14, 1e30, 1e13), seed), Precision::float64);
}

TEST_P(RightAnswer, AStiffRegionDoesNotHideBehindAUnitDiagonal) {
    HardSystem system = penaltySystem(14, 1, 1e9);
    for (Index row = 0; row < system.matrix.rows; ++row) {
        const double factor = std::ldexp(1.0, -std::ilogb(system.matrix.at(row, row)));
        for (Index k = system.matrix.rowStart[row]; k < system.matrix.rowStart[row + 1]; ++k)
            system.matrix.values[k] *= factor;
        system.rhs[row] *= factor;
    }
    tryEveryMethod(system, Precision::float64);
}

TEST_P(RightAnswer, MethodsThatAreNotThereYetGoOn) {
    for (const HardSystem& system : {penaltySystem(24, 1e9), penaltySystem(24, 1e30), stiffBoundarySystem(24, 1e15)}) {
        const auto problem = system.problem();
        for (const char* method : {"jacobi", "rb-sor", "gabp", "cg+jacobi", "cg+amg", "qmrcgstab+ilu", "gmres+amg"})
            EXPECT_TRUE(solves(system, *problem, method)) << system.name << ": " << method;
        EXPECT_TRUE(solves(system, *problem, "cg+jacobi", {.treatments = {.scale = true, .reorder = true}}));

        const residua::Run held = run(*problem, "cg+jacobi");
        ASSERT_FALSE(held.heldBackBy.empty());
        EXPECT_GT(held.heldBackBy.front().error, promised);
        EXPECT_EQ(held.heldBackBy.back(), (EstimatedError{held.iterations, held.errorEstimate}));
        const auto cut = run(*problem, "cg+jacobi", {.maxIterations = held.heldBackBy.front().iteration + 1});
        EXPECT_EQ(cut.outcome.verdict, Verdict::limit);
        for (const residua::Run& ended : {held, run(*problem, "gmres+amg")})
            EXPECT_EQ(Rerun(*problem).frameAt(ended, ended.iterations, TaskControl::none()).solution,
                      ended.frames.back()->solution);
    }
}

TEST_P(RightAnswer, ALargePenaltyProblemIsSolved) {
    // The source raises the left cells by 100 / (side × penalty), and each face further on passes what lies beyond it.
    constexpr Index side = 300;
    HardSystem system = penaltySystem(2, 1e30);
    const Matrix grid = *gridSystem({side, side, 1}).matrix;
    std::vector<Matrix::Entry> entries;
    system.rhs.assign(grid.rows, 100.0 / grid.rows);
    system.solution.resize(grid.rows);
    for (Index cell = 0; cell < grid.rows; ++cell) {
        const Index i = cell % side;
        grid.forEachInRow(cell, [&](Index other, double) {
            if (other != cell)
                entries.insert(entries.end(), {{cell, cell, 1}, {cell, other, -1}});
        });
        if (i == 0) {
            entries.push_back({cell, cell, 1e30});
            system.rhs[cell] = 300e30;
        }
        system.solution[cell] = 300 + 100.0 / grid.rows * (i * side - i * (i + 1) / 2.0);
    }
    system.matrix = Matrix::fromEntries(grid.rows, grid.rows, entries);
    system.unitOf.assign(grid.rows, 0);
    system.factor.assign(grid.rows, 1);
    const auto problem = system.problem();
    for (const char* method : {"cg+jacobi", "cg+amg", "rb-sor"})
        EXPECT_TRUE(solves(system, *problem, method)) << method;
}

TEST_P(RightAnswer, ASolutionThatDiesAwayIsNotChasedToItsLastDigit) {
    // A ladder of resistors and capacitors over five decades, loaded at one node.
    constexpr Index n = 1000;
    std::vector<Matrix::Entry> entries;
    for (Index node = 0; node < n; ++node) {
        entries.push_back({node, node, std::pow(10, 5 * hashToUnit(node) - 3)});
        if (const double link = std::pow(10, -4 * hashToUnit(n + node)); node > 0)
            entries.insert(
                entries.end(),
                {{node, node, link}, {node - 1, node - 1, link}, {node, node - 1, -link}, {node - 1, node, -link}});
    }
    HardSystem ladder{.matrix = Matrix::fromEntries(n, n, entries), .rhs = std::vector<double>(n)};
    ladder.rhs[5] = 1;
    for (const char* method : {"auto", "jacobi", "gauss-seidel"}) {
        const residua::Run ended = run(*ladder.problem(), method);
        EXPECT_EQ(ended.outcome.verdict, Verdict::converged) << method;
        EXPECT_LT(ended.iterations, 200) << method;
    }
}

TEST_P(RightAnswer, AStartThatOnlyThePenaltyRowsLikeIsNotAccepted) {
    const HardSystem system = penaltySystem(20, 1e30);
    Problem problem = *system.problem();
    problem.system->start.assign(system.rhs.size(), 300);
    EXPECT_TRUE(solves(system, problem, "cg+ilu"));
    problem.system->start = system.solution;
    EXPECT_EQ(run(problem, "cg+ilu").iterations, 0);
}

TEST_P(RightAnswer, AStartThatIsWrongOnlyInASmallFieldIsNotAccepted) {
    const HardSystem system = trackSystem(300);
    Problem problem = *system.problem();
    problem.system->start = system.solution;
    for (std::size_t k = 1; k < system.rhs.size(); k += 2)
        problem.system->start[k] *= 1.0003;
    ASSERT_GT(system.errorOf(problem.system->start), promised);
    for (const char* method : {"cg", "cg+jacobi", "gmres+ilu", "auto"})
        EXPECT_TRUE(solves(system, problem, method));
}

TEST_P(RightAnswer, TheEstimateOfAWellScaledRunIsNearItsError) {
    const auto problem = makeProblem(loadInput("laplace2d:48"));
    const std::vector<double> exact = run(*problem, "sparse-lu").frames.back()->solution;
    HardSystem system{.solution = exact, .unitOf = std::vector<int>(exact.size())};
    system.factor.assign(exact.size(), 1);
    for (const char* method : {"jacobi", "gauss-seidel", "cg", "cg+amg", "gmres"}) {
        const residua::Run ended = run(*problem, method);
        const double error = system.errorOf(ended.frames.back()->solution);
        EXPECT_TRUE(ended.heldBackBy.empty()) << method;
        EXPECT_GT(ended.errorEstimate, error / 4) << method;
        EXPECT_LT(ended.errorEstimate, error * 100) << method;
    }
}

TEST_P(RightAnswer, AnIterateStaysOutOfTheNullSpace) {
    // Finite volumes divided by their widths: the rows sum to zero, and the columns do not.
    HardSystem system = hardSystems().at(10);
    ASSERT_TRUE(system.floats);
    for (Index row = 0; row < system.matrix.rows; ++row) {
        const double width = std::pow(1.3, row % 14);
        for (Index k = system.matrix.rowStart[row]; k < system.matrix.rowStart[row + 1]; ++k)
            system.matrix.values[k] /= width;
        system.rhs[row] /= width;
    }
    const auto problem = system.problem();
    const residua::Run ended = run(*problem, "gmres+amg");
    EXPECT_EQ(ended.outcome.verdict, Verdict::converged);
    EXPECT_LE(system.errorOf(ended.frames.back()->solution), promised);
    EXPECT_LT(std::abs(ended.frames.back()->solution.front()), 200 * std::ranges::max(system.solution));
}

TEST_P(RightAnswer, AMethodThatFailsOnTheScaledSystemTriesTheGivenOne) {
    // GMRES with cycles of one step stalls on a rotation, whatever its scale.
    const HardSystem system{.matrix = Matrix::dense(3, 3, {1e-9, 1, 0, -1, 1e-9, 0, 0, 0, 1e9}), .rhs = {1, 0, 0}};
    const residua::Run ended = run(*system.problem(), "gmres(restart=1)+jacobi");
    EXPECT_FALSE(isSuccess(ended.outcome.verdict));
    EXPECT_FALSE(ended.scaledUnasked);
    EXPECT_TRUE(std::ranges::any_of(ended.notes,
                                    [](const std::string& note) { return note.ends_with("without the scaling."); }));
}

TEST_P(RightAnswer, AFailedRunReturnsItsStartAndKeepsItsLastFrame) {
    HardSystem system{.matrix = Matrix::dense(2, 2, {1, 3, 3, 1}), .rhs = {1, 0}};
    Problem problem = *system.problem();
    problem.system->start = {0.5, 0};
    const residua::Run ended = run(problem, "jacobi");
    EXPECT_EQ(ended.outcome.verdict, Verdict::diverged);
    Study study{{std::make_shared<const Problem>(problem), {std::make_shared<const residua::Run>(ended)}}};
    EXPECT_EQ(exportedFrame(study, 0)->solution, problem.system->start);
    EXPECT_EQ(exportedFrame(study, 0)->residual, (std::vector{0.5, -1.5}));
    study.view.selection.iteration = ended.iterations;
    EXPECT_EQ(exportedFrame(study, 0), ended.frames.back());
    EXPECT_DOUBLE_EQ(ended.residual, std::hypot(0.5, 1.5));
    EXPECT_GT(std::abs(ended.frames.back()->solution.front()), 1e6);
}

TEST(RightDiagnosis, TheReferenceSolutionIsRightWhateverTheScale) {
    for (const HardSystem& system :
         {penaltySystem(20, 1e30), stiffBoundarySystem(20, 1e12), stokesSystem(8, 1e6, 1e-2)})
        EXPECT_LT(system.errorOf(solveForReference(*system.problem(), TaskControl::none())), 1e-10) << system.name;
}

TEST(RightDiagnosis, OnlyASingularMatrixIsCalledSingular) {
    for (std::uint64_t seed = 0; const HardSystem& kind : hardSystems()) {
        if (kind.name.find("inclusion 1e+13") != std::string::npos)
            continue;
        for (const HardSystem& system :
             {kind, rescaled(kind, seed++), rescaled(kind, seed++), rescaled(kind, seed++)}) {
            const Spectrum spectrum = estimateSpectrum(*system.problem(), {}, Effort::quick, TaskControl::none());
            EXPECT_EQ(std::isinf(spectrum.condition), system.floats) << system.name << ": " << spectrum.remark;
        }
    }
    // The greatest eigenvalue is the penalty, and the least that of a chain held at one end.
    const double least = 2 - 2 * std::cos(std::numbers::pi / 39);
    const Spectrum ofPenalty =
        estimateSpectrum(*penaltySystem(20, 1e30).problem(), {}, Effort::quick, TaskControl::none());
    EXPECT_NEAR(ofPenalty.condition * least / 1e30, 1, 0.02);
}

TEST(RightDiagnosis, IdentityRowsBesidePascalsAreHealthyAndEveryRemedyIsRight) {
    HardSystem steel{.matrix = *gridSystem({12, 12, 1}).matrix};
    for (Index row = 0; row < steel.matrix.rows; ++row)
        for (Index k = steel.matrix.rowStart[row]; k < steel.matrix.rowStart[row + 1]; ++k) {
            const Index column = steel.matrix.columns[k];
            double& value = steel.matrix.values[k];
            value = row >= 12 && column >= 12 ? 210e9 * value : row == column ? 1 : 0;
        }
    EXPECT_TRUE(steel.problem()->findings.empty());

    int tried = 0;
    for (const HardSystem& system :
         {penaltySystem(20, 1e30), penaltySystem(20, 1e20, 1e8), stokesSystem(8, 1e6, 1e-2)}) {
        const auto problem = system.problem();
        for (const Finding& finding : problem->findings)
            for (const RemedyRun& remedy : finding.runs) {
                const RunRequest request{remedy.method, Device::cpu(), {.treatments = remedy.treatments}};
                const auto ended = race(*problem, {&request, 1}).front();
                ASSERT_TRUE(isSuccess(ended->outcome.verdict)) << system.name << ": " << remedy.label;
                EXPECT_LE(system.errorOf(resultOf(*problem, *ended)->solution), promised)
                    << system.name << ": " << remedy.label;
                ++tried;
            }
    }
    EXPECT_GE(tried, 4);
}

} // namespace
} // namespace residua
