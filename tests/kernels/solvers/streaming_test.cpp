#include "kernels/exec/buffer.hpp"
#include "kernels/solvers/streaming/plans.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/systems.hpp"

#include <cmath>
#include <numeric>

namespace residua {
namespace {

using namespace streaming;
using namespace test;

Matrix dominantDense(Index n) {
    std::vector<double> values(static_cast<std::size_t>(n) * n);
    for (std::size_t k = 0; k < values.size(); ++k)
        values[k] = k % (n + 1) == 0 ? n : -hashToUnit(k);
    return Matrix::dense(n, n, std::move(values));
}

std::size_t bytesOf(const Matrix& matrix) {
    return matrix.values.size() * (matrix.isDense() ? 8 : 12);
}

void expectSound(const BlockPlan& plan, const Matrix& matrix) {
    Index next = 0;
    for (const BlockPlan::Block& block : plan.blocks) {
        ASSERT_EQ(block.rows.first, next);
        next += block.rows.count;
        EXPECT_LE(plan.slotBytesFor(block), plan.slotBytes);
        EXPECT_EQ(block.entries, matrix.rowBegin(next) - matrix.rowBegin(block.rows.first));
        bool inWindow = true;
        for (Index row = block.rows.first; row < next; ++row)
            matrix.forEachInRow(row, [&](Index column, double) {
                inWindow = inWindow && column >= block.firstColumn && column < block.firstColumn + block.columns;
            });
        EXPECT_TRUE(inWindow);
    }
    EXPECT_EQ(plan.hostRows.first, next);
    EXPECT_EQ(plan.hostRows.count, matrix.rows - next);
}

TEST(StreamPlans, BlocksCoverEveryRowWithinTheBudgetAndKeepWhatFits) {
    for (const Matrix& matrix : {*gridSystem({150, 140, 1}, 0.5).matrix, randomMatrix(9000, 12, false, 1.5, 1)})
        for (const double share : {0.15, 0.5, 2.0}) {
            const auto budget = static_cast<std::size_t>(share * static_cast<double>(bytesOf(matrix)));
            const BlockPlan plan = planBlocks(matrix, sizeof(double), budget, 0.6);
            expectSound(plan, matrix);
            EXPECT_LE(plan.deviceBytes(), budget);
            const auto all = static_cast<double>(matrix.storedEntries());
            double resident = 0;
            for (const BlockPlan::Block& block : plan.blocks)
                resident += block.resident ? static_cast<double>(block.entries) / all : 0;
            EXPECT_LE(resident, share);
            EXPECT_GE(resident, share >= 0.5 ? share / 2 - 1e-9 : 0);
            EXPECT_NEAR(1 - matrix.rowStart[plan.hostRows.first] / all, 0.6 * (1 - resident), 0.02);
        }
}

TEST(StreamPlans, BlocksOfABandedMatrixNeedLessThanOneVector) {
    const Matrix matrix = *gridSystem({100, 1000, 1}).matrix;
    const BlockPlan plan = planBlocks(matrix, sizeof(double), 40'000, 0);
    expectSound(plan, matrix);
    EXPECT_LE(plan.deviceBytes(), 40'000);
}

TEST(StreamPlans, EveryStageOfADenseMatrixHasItsShares) {
    constexpr Index rows = 100'003;
    const TrianglePlan plan = planTriangles(rows, sizeof(double), std::size_t{4} * rows * rows, 0.7);
    EXPECT_LE(plan.deviceBytes, std::size_t{4} * rows * rows);
    Index next = 0;
    for (const TrianglePlan::Stage& stage : plan.stages) {
        EXPECT_EQ(stage.rows.first, next);
        for (const RowRange part : {stage.resident, stage.streamed, stage.host})
            EXPECT_EQ(part.first, std::exchange(next, next + part.count));
        EXPECT_NEAR(1.0 * stage.resident.count / stage.rows.count, 0.5, 0.005);
        EXPECT_NEAR(1.0 * stage.host.count / stage.rows.count, 0.35, 0.005);
    }
    EXPECT_EQ(next, rows);
}

TEST(StreamPlans, AWiderBandGetsFewerSweepsAndThenNone) {
    for (const auto& [width, sweeps] : {std::pair{100, 32}, {1000, 16}, {2000, 8}, {3000, 4}, {6000, 0}}) {
        const Matrix matrix = *gridSystem({width, 90'000 / width, 1}).matrix;
        const auto plan = planWavefront(matrix, sizeof(double), bytesOf(matrix) * 3 / 5);
        ASSERT_EQ(plan ? plan->sweeps : 0, sweeps) << width;
        if (!plan)
            continue;
        EXPECT_GE(plan->blockRows, width);
        EXPECT_GE(plan->slots, sweeps + WavefrontPlan::spareSlots);
        EXPECT_LE(plan->deviceBytes, bytesOf(matrix) * 3 / 5);
    }
}

struct Example {
    LinearSystem system;
    std::size_t budget;
    int sweepsPerUpload;
};

/// Dense, with and without resident rows; banded; too wide a band; no band. Every element of b differs.
std::vector<Example> examples() {
    std::vector<Example> all{
        {systemOf(dominantDense(301)), 200'000, 2},   {systemOf(dominantDense(101)), 7000, 2},
        {gridSystem({50, 301, 1}, 0.5), 480'000, 32}, {gridSystem({20, 20, 31}, 0.5), 650'000, 4},
        {gridSystem({150, 140, 1}, 0.5), 120'000, 1}, {systemOf(randomMatrix(9000, 12, false, 1.5, 1)), 400'000, 1}};
    for (Example& example : all)
        for (std::uint64_t seed = 0; double& b : example.system.rhs)
            b = hashToUnit(seed++);
    return all;
}

using Streaming = OnEachDevice;
RUN_ON_EACH_DEVICE(Streaming);

TEST_P(Streaming, IteratesAndResidualsEqualThoseInMemory) {
    for (const auto& [system, budget, sweepsPerUpload] : examples())
        for (const Precision precision : {Precision::float64, Precision::float32}) {
            const bool single = precision == Precision::float32;
            SCOPED_TRACE(testing::Message() << system.matrix->rows << " rows, single " << single);
            SolveSettings settings{.maxIterations = single ? 13 : 75, .precision = precision, .omega = 0.3};
            const Solved inMemory = solve(system, "jacobi", GetParam(), settings);
            settings.gpuMemory = budget;
            const Solved streamed = solve(system, "jacobi", GetParam(), settings);

            EXPECT_FALSE(inMemory.streaming);
            ASSERT_TRUE(streamed.streaming);
            ASSERT_EQ(streamed.iterations, settings.maxIterations);
            EXPECT_LT(distance(streamed.x, inMemory.x), single ? 1e-5 : 1e-13);
            EXPECT_LT(distance(streamed.history, inMemory.history), single ? 1e-5 : 1e-13);
            EXPECT_LE(streamed.streaming->peakBytes, budget);
            if (!single) {
                EXPECT_EQ(streamed.streaming->sweepsPerUpload, sweepsPerUpload);
            }
        }
}

TEST_P(Streaming, TheBusCarriesWhatTheReportSays) {
    const Example dense{systemOf(dominantDense(800)), 2'500'000, 2};
    const Example banded{gridSystem({50, 301, 1}), 480'000, 32};
    for (const auto& [system, budget, sweepsPerUpload] : {dense, banded}) {
        const auto reportAfter = [&](int sweeps) {
            return *solve(system, "jacobi", GetParam(), {.maxIterations = sweeps, .omega = 0.3, .gpuMemory = budget})
                        .streaming;
        };
        const StreamingReport early = reportAfter(32), late = reportAfter(96);
        const double streamed = 1 - late.residentShare - late.hostShare;
        const double least = 64.0 / sweepsPerUpload * streamed * static_cast<double>(bytesOf(*system.matrix));
        EXPECT_GT(late.residentShare, 0.2);
        EXPECT_EQ(late.hostShare > 0, system.matrix->isDense());
        // The vectors come on top.
        EXPECT_GT(late.bytesMoved - early.bytesMoved, least);
        EXPECT_LT(late.bytesMoved - early.bytesMoved, 1.9 * least);
    }
}

TEST_P(Streaming, RunsRepeatWhateverTheBatchesTheThreadsAndWhoLooks) {
    for (const auto& [system, budget, sweepsPerUpload] : examples()) {
        SCOPED_TRACE(system.matrix->rows);
        // Mixed precision restarts at its checks.
        const SolveSettings settings{
            .maxIterations = 140, .precision = Precision::mixed, .omega = 0.3, .gpuMemory = budget};
        const Solved whole = solve(system, "jacobi", GetParam(), settings);
        EXPECT_GT(whole.restarts, 0);

        setHostThreads(1);
        Solver solver(system, false, Method::parse("jacobi"), settings, GetParam());
        while (!solver.ended()) {
            solver.advance(23);
            const std::vector<double> residual = solver.iterate().residual;
            const double norm = std::sqrt(std::inner_product(residual.begin(), residual.end(), residual.begin(), 0.0));
            EXPECT_NEAR(norm, solver.record().history.back(), 1e-4 * norm + 1e-6);
        }
        setHostThreads(0);
        EXPECT_EQ(solver.record().history, whole.history);
        EXPECT_EQ(solver.iterate().solution, whole.x);
    }
}

TEST_P(Streaming, AWavefrontStopsAtTheSweepThatConverges) {
    const LinearSystem system = gridSystem({10, 2000, 1});
    const Solved inMemory = solve(system, "jacobi", GetParam(), {.tolerance = 0.1});
    const Solved streamed = solve(system, "jacobi", GetParam(), {.tolerance = 0.1, .gpuMemory = 700'000});
    ASSERT_TRUE(streamed.streaming);
    EXPECT_NE(inMemory.iterations % streamed.streaming->sweepsPerUpload, 0);
    EXPECT_EQ(streamed.outcome.verdict, Verdict::converged);
    EXPECT_EQ(streamed.iterations, inMemory.iterations);
    EXPECT_LT(distance(streamed.x, inMemory.x), 1e-13);
}

TEST_P(Streaming, ASweepCostsOneProductAndFourVectors) {
    const LinearSystem system = systemOf(dominantDense(100));
    for (const std::optional<std::size_t> budget : {std::optional<std::size_t>(), {40'000}}) {
        const IterationCost cost = solve(system, "jacobi", GetParam(), {.maxIterations = 1, .gpuMemory = budget}).cost;
        EXPECT_EQ(cost.products, 1);
        EXPECT_EQ(cost.bytes, 8 * (100 * 100 + 4 * 100));
    }
}

TEST_P(Streaming, ABudgetBelowOneRowIsRefused) {
    EXPECT_THROW(solve(systemOf(dominantDense(300)), "jacobi", GetParam(), {.gpuMemory = 3000}), OutOfMemory);
}

TEST(Ballast, JacobiSolvesADenseSystemLargerThanTheFreeMemory) {
    REQUIRE_GPU();
    constexpr std::size_t leftFree = std::size_t{1} << 30;
    const LinearSystem system = systemOf(dominantDense(16'384));
    Executor hog(Device::cuda(), Executor::noBudget - 1);
    const Buffer<char> ballast(hog, hog.availableBytes() - leftFree);
    ASSERT_LT(hog.availableBytes(), system.matrix->values.size() * sizeof(double));

    EXPECT_THROW(solve(system, "bicgstab", Device::cuda()), OutOfMemory);
    const Solved solved = solve(system, "jacobi", Device::cuda());
    EXPECT_EQ(solved.outcome.verdict, Verdict::converged);
    ASSERT_TRUE(solved.streaming);
    EXPECT_LT(solved.streaming->residentShare, 0.5);
    EXPECT_LT(distance(product(*system.matrix, solved.x), system.rhs), 2e-8);
}

} // namespace
} // namespace residua
