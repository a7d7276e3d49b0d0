// What the engine says of a run, held against residuals that Eigen computes.

#include "engine/io/load.hpp"
#include "engine/problem/make_problem.hpp"
#include "engine/run/race.hpp"
#include "tests/engine/fem/boxes.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"
#include "tests/support/systems.hpp"

#include <Eigen/SparseCore>

namespace residua {
namespace {

using namespace test;

std::shared_ptr<const Problem> problemOf(Matrix matrix, std::vector<double> rhs = {}) {
    Input input;
    input.matrix = std::make_shared<const Matrix>(std::move(matrix));
    input.rhs = std::move(rhs);
    return makeProblem(std::make_shared<const Input>(std::move(input)));
}

double eigenResidual(const Problem& problem, const Run& run) {
    const Matrix& a = *problem.system->matrix;
    const Eigen::VectorXd b = Eigen::VectorXd::Map(problem.system->rhs.data(), a.rows);
    const Eigen::VectorXd x = Eigen::VectorXd::Map(run.frames.back()->solution.data(), a.cols);
    Eigen::VectorXd r = b;
    if (a.isDense())
        r -= Eigen::MatrixXd::Map(a.values.data(), a.cols, a.rows).transpose().lazyProduct(x);
    else
        r -= Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor>>(
                 a.rows, a.cols, a.storedEntries(), a.rowStart.data(), a.columns.data(), a.values.data()) *
             x;
    return r.stableNorm() / b.stableNorm();
}

class Verdicts : public OnEachDevice {
protected:
    /// Runs a method, and checks what must hold of every ending.
    static residua::Run run(const Problem& problem, const std::string& method, const SolveSettings& settings = {},
                            bool allowDirect = true) {
        const RunRequest request{method, GetParam(), settings, allowDirect};
        residua::Run ended = *race(problem, {&request, 1}).front();
        const Verdict verdict = ended.outcome.verdict;
        EXPECT_TRUE(verdict != Verdict::running && verdict != Verdict::failed) << method << ended.outcome.reason;
        EXPECT_FALSE(ended.outcome.reason.empty()) << method;
        EXPECT_EQ(ended.outcome.remedy.empty(), verdict == Verdict::converged) << method;
        if (isSuccess(verdict) && ended.iterations > 0) {
            EXPECT_LE(eigenResidual(problem, ended), verdict == Verdict::converged ? settings.tolerance : 1e-3)
                << method;
        }
        return ended;
    }
    static Verdict verdictOf(const Problem& problem, const std::string& method, const SolveSettings& settings = {}) {
        return run(problem, method, settings).outcome.verdict;
    }
};
RUN_ON_EACH_DEVICE(Verdicts);

TEST_P(Verdicts, NoMethodClaimsFalselyOnTheCorpusAndAutoSolvesIt) {
    REQUIRE_CORPUS();
    for (const TableRow& row : readTable(corpusPath("matrices.tsv"))) {
        if (row.at("file").ends_with("young1c.mtx"))
            continue;
        SCOPED_TRACE(row.at("file"));
        const auto problem = makeProblem(loadInput(corpusPath(row.at("file"))));
        const auto expectSolution = [&](const residua::Run& ended) {
            const auto& x = ended.frames.back()->solution;
            const double expected = std::stod(row.at("solution_norm"));
            EXPECT_NEAR(Eigen::VectorXd::Map(x.data(), std::ssize(x)).norm(), expected,
                        expected * (1e-9 + std::stod(row.at("condition")) * ended.residual))
                << ended.method;
        };
        for (const std::string& method : everyMethod())
            if (const auto ended = run(*problem, method, {.maxIterations = 1500}); isSuccess(ended.outcome.verdict))
                expectSolution(ended);

        const auto chosen = run(*problem, "auto");
        ASSERT_EQ(isSuccess(chosen.outcome.verdict), row.at("solution_norm") != "-");
        if (isSuccess(chosen.outcome.verdict))
            expectSolution(chosen);
        if (row.at("spd") == "yes") {
            EXPECT_EQ(run(*problem, "auto", {}, false).outcome.verdict, Verdict::converged);
            EXPECT_EQ(verdictOf(*problem, "cg+gabp"), Verdict::converged);
        }
    }
}

TEST_P(Verdicts, NoMethodClaimsFalselyOnRandomSystemsAndAutoSolvesThem) {
    for (std::uint64_t seed = 0; seed < 48; ++seed) {
        SCOPED_TRACE(seed);
        const bool symmetric = seed % 2 == 0;
        const double dominance = std::array{1.5, 1.001, 0.3, 0.01}[seed / 2 % 4];
        const auto rows = static_cast<Index>(1 + hash64(seed) % 200);
        std::vector<double> rhs(rows);
        for (Index row = 0; row < rows; ++row)
            rhs[row] = hashToUnit(seed * 1000 + row) - 0.5;
        const auto problem = problemOf(randomMatrix(rows, 6, symmetric, dominance, seed), rhs);
        const SolveSettings settings{.tolerance = std::array{1e-5, 1e-8, 1e-13}[seed % 3],
                                     .maxIterations = 300,
                                     .precision = static_cast<Precision>(seed / 16)};
        for (const std::string& method : everyMethod()) {
            const Verdict verdict = verdictOf(*problem, method, settings);
            if (dominance == 1.5 && settings.precision != Precision::float32 && verdict != Verdict::unsuitable) {
                EXPECT_TRUE(isSuccess(verdict)) << method;
            }
        }
        const bool definite = symmetric && dominance > 1;
        EXPECT_TRUE(isSuccess(run(*problem, "auto", {}, !definite).outcome.verdict));
    }
}

TEST_P(Verdicts, AFalseBoundIsCaughtAndTheRunRecovers) {
    const auto ended = run(*makeProblem(loadInput("convdiff2d:128:1")), "qmrcgstab");
    EXPECT_EQ(ended.outcome.verdict, Verdict::converged);
    EXPECT_GE(ended.restarts, 1);
}

TEST_P(Verdicts, TheFloorOfEachPrecisionIsNamed) {
    const auto problem = makeProblem(loadInput("poisson2d:24"));
    for (const std::string& method : everyMethod()) {
        const auto atFloor = run(*problem, method, {.tolerance = 1e-17});
        EXPECT_EQ(atFloor.outcome.verdict, Verdict::atPrecision) << method;
        EXPECT_LT(atFloor.backwardError, 1e-14) << method;
        EXPECT_EQ(verdictOf(*problem, method, {.precision = Precision::float32}), Verdict::stagnated) << method;
        EXPECT_EQ(verdictOf(*problem, method, {.tolerance = 1e-4, .precision = Precision::float32}), Verdict::converged)
            << method;
        EXPECT_EQ(verdictOf(*problem, method, {.tolerance = 1e-12, .precision = Precision::mixed}), Verdict::converged)
            << method;
    }
}

TEST_P(Verdicts, ExtremeScalesDoNotOverflow) {
    for (const auto& [ofMatrix, ofRhs] : {std::pair{1e150, 1e150}, {1e-150, 1e140}, {1e160, 1.0}, {1.0, 1e-170}}) {
        Matrix matrix = *gridSystem({12, 12, 1}).matrix;
        for (double& value : matrix.values)
            value *= ofMatrix;
        const auto problem = problemOf(matrix, std::vector<double>(144, ofRhs));
        for (const char* method : {"jacobi", "rb-sor", "gabp", "cg+amg", "qmrcgstab+ilu", "gmres", "sparse-lu"})
            EXPECT_EQ(verdictOf(*problem, method, {.precision = Precision::mixed}), Verdict::converged) << method;
    }
    EXPECT_EQ(verdictOf(*problemOf(Matrix::dense(1, 1, {1e-200}), {1e200}), "cg"), Verdict::breakdown);
}

TEST_P(Verdicts, ZeroLoadOrAnExactStartNeedsNoIteration) {
    Problem problem = *problemOf(*gridSystem({9, 9, 1}).matrix, std::vector<double>(81));
    problem.system->start.assign(81, 2);
    const auto unloaded = run(problem, "auto");
    EXPECT_EQ(unloaded.outcome.verdict, Verdict::converged);
    EXPECT_EQ(unloaded.frames.back()->solution, std::vector<double>(81));

    problem.system->rhs = product(*problem.system->matrix, problem.system->start);
    const auto started = run(problem, "jacobi");
    EXPECT_EQ(started.outcome.verdict, Verdict::converged);
    EXPECT_EQ(started.iterations, 0);
    EXPECT_EQ(started.frames.back()->solution, problem.system->start);
}

TEST_P(Verdicts, ASingularSystemIsSolvedOnlyIfItIsConsistent) {
    Matrix neumann = *gridSystem({30, 30, 1}).matrix;
    for (Index row = 0; row < neumann.rows; ++row)
        for (Index k = neumann.rowStart[row]; k < neumann.rowStart[row + 1]; ++k)
            if (neumann.columns[k] == row)
                neumann.values[k] = neumann.rowStart[row + 1] - neumann.rowStart[row] - 1;
    std::vector<double> balanced(900);
    balanced.front() = 1;
    balanced.back() = -1;
    for (const char* method : {"auto", "cg", "cg+amg", "cg+ilu", "qmrcgstab", "gauss-seidel"}) {
        EXPECT_EQ(verdictOf(*problemOf(neumann, balanced), method), Verdict::converged) << method;
        EXPECT_EQ(verdictOf(*problemOf(neumann), method), Verdict::unsuitable) << method;
    }
    // Its null vector is not the constant, so only the runs can tell.
    const auto hidden = problemOf(Matrix::dense(2, 2, {1, 2, 2, 4}));
    for (const std::string& method : everyMethod()) {
        const auto ended = run(*hidden, method);
        EXPECT_FALSE(isSuccess(ended.outcome.verdict)) << method;
        EXPECT_LT(ended.iterations, 5000) << method;
    }
    EXPECT_FALSE(isSuccess(verdictOf(*hidden, "auto")));
}

TEST_P(Verdicts, EachFailureHasItsNameAndComesPromptly) {
    const auto indefinite = problemOf(Matrix::dense(2, 2, {1, 3, 3, 1}), {1, 0});
    EXPECT_EQ(verdictOf(*indefinite, "cg"), Verdict::breakdown);
    const auto diverged = run(*indefinite, "jacobi");
    EXPECT_EQ(diverged.outcome.verdict, Verdict::diverged);
    EXPECT_LT(diverged.iterations, 30);

    std::vector<Matrix::Entry> shift;
    shift.reserve(200);
    for (Index row = 0; row < 200; ++row)
        shift.push_back({row, (row + 1) % 200, 1});
    std::vector<double> pulse(200);
    pulse[0] = 1;
    const auto cyclic = problemOf(Matrix::fromEntries(200, 200, shift), pulse);
    const auto stalled = run(*cyclic, "gmres");
    EXPECT_EQ(stalled.outcome.verdict, Verdict::stagnated);
    EXPECT_LT(stalled.iterations, 1000);
    for (const char* method : {"jacobi", "gabp", "cg", "gmres+ilu"})
        EXPECT_EQ(verdictOf(*cyclic, method), Verdict::unsuitable) << method;

    const auto direct = run(*cyclic, "auto");
    EXPECT_EQ(direct.method, "direct");
    // On a GPU the launches alone would take longer.
    EXPECT_NE(direct.choice.find(GetParam().isGpu() ? "Chose direct" : "so direct took over"), std::string::npos)
        << direct.choice;
    EXPECT_NE(run(*cyclic, "auto", {}, false).method, "direct");

    const auto limited = run(*makeProblem(loadInput("poisson2d:32")), "auto", {.maxIterations = 5});
    EXPECT_EQ(limited.outcome.verdict, Verdict::limit);
    EXPECT_EQ(limited.iterations, 5);
}

TEST_P(Verdicts, MinresTakesWhatCgRefusesAndNeedsADefinitePreconditioner) {
    const auto bothSigns = problemOf(Matrix::dense(3, 3, {2, 1, 0, 1, -3, 1, 0, 1, 4}));
    EXPECT_EQ(verdictOf(*bothSigns, "cg+jacobi"), Verdict::unsuitable);
    EXPECT_EQ(verdictOf(*bothSigns, "minres+jacobi"), Verdict::converged);
    EXPECT_EQ(verdictOf(*bothSigns, "minres+ilu"), Verdict::unsuitable);
    const auto saddle = problemOf(Matrix::dense(3, 3, {2, 0, 1, 0, 3, 1, 1, 1, 0}));
    EXPECT_EQ(verdictOf(*saddle, "minres"), Verdict::converged);
    EXPECT_EQ(verdictOf(*saddle, "minres+jacobi"), Verdict::unsuitable);
    EXPECT_EQ(verdictOf(*problemOf(Matrix::dense(2, 2, {2, 1, 0, 2})), "minres"), Verdict::unsuitable);
}

TEST_P(Verdicts, APenaltyHidesNeitherAsymmetryNorItself) {
    Matrix matrix = *gridSystem({10, 10, 1}, 2).matrix;
    matrix.values.front() = 1e30;
    const auto problem = problemOf(matrix);
    EXPECT_EQ(verdictOf(*problem, "cg+jacobi"), Verdict::unsuitable);
    EXPECT_EQ(problem->findings.front().code, "penalty-rows");
    EXPECT_EQ(problem->findings.front().where, std::vector<std::int64_t>{1});
}

TEST_P(Verdicts, LongChainsAndStrongFlowsAreSolved) {
    const auto chainOf = [](Index rows, double upwind) {
        Matrix chain = *gridSystem({rows, 1, 1}, upwind).matrix;
        std::ranges::replace(chain.values, 4 + 2 * upwind, 2 + upwind);
        return problemOf(chain);
    };
    EXPECT_EQ(verdictOf(*chainOf(2000, 0), "gabp"), Verdict::converged);
    EXPECT_EQ(verdictOf(*chainOf(60'000, 10), "auto"), Verdict::converged);
    const auto flow = run(*makeProblem(loadInput("convdiff2d:128:100")), "auto", {}, false);
    EXPECT_EQ(flow.outcome.verdict, Verdict::converged);
    EXPECT_EQ(flow.choice.find("took over"), std::string::npos) << flow.choice;
}

TEST_P(Verdicts, ALooseElasticBodyIsSolvedOnlyIfItsLoadBalances) {
    const auto pushed = [](const char* source) {
        return problemOn(boxMesh({CellType::hexahedron}, 4), setupOf({"fix left:x=0", source}, Physics::elasticity));
    };
    EXPECT_EQ(verdictOf(*pushed("source 0,0,-1"), "auto"), Verdict::unsuitable);
    EXPECT_EQ(verdictOf(*pushed("source 1,0,0"), "auto"), Verdict::converged);
}

TEST_P(Verdicts, FixedCellsHoldTheirValues) {
    ProblemSetup setup;
    setup.fixedCells = {"5:9,4=2", "12,10:15=-1"};
    const auto problem = makeProblem(loadInput("laplace2d:20"), setup);
    const auto sor = run(*problem, "rb-sor", {.tolerance = 1e-11}), lu = run(*problem, "sparse-lu");
    const std::vector<double>& x = sor.frames.back()->solution;
    EXPECT_EQ(x[3 * 20 + 4], 2);
    EXPECT_EQ(x[14 * 20 + 11], -1);
    const int beside = 4 * 20 + 6;
    EXPECT_NEAR(4 * x[beside], x[beside - 1] + x[beside + 1] + 2 + x[beside + 20], 1e-9);
    EXPECT_LT(distance(x, lu.frames.back()->solution), 1e-9);
}

TEST_P(Verdicts, MultigridIsQuickOnAHundredThousandNodesOfTetrahedra) {
    const auto problem = problemOn(boxMesh({CellType::tetra}, 47, 0.2));
    const auto ended = run(*problem, "cg+amg");
    EXPECT_GT(problem->mesh->nodes(), 100'000);
    EXPECT_EQ(ended.outcome.verdict, Verdict::converged);
    EXPECT_LE(ended.iterations, 40);
}

} // namespace
} // namespace residua
