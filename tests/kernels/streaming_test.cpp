#include "kernels/exec/buffer.hpp"
#include "kernels/sparse/stream_plan.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/systems.hpp"

namespace residua {
namespace {

using namespace test;

Matrix dominantDense(Index n) {
    std::vector<double> values(static_cast<std::size_t>(n) * n);
    for (std::size_t k = 0; k < values.size(); ++k)
        values[k] = k % (n + 1) == 0 ? n : -hashToUnit(k);
    return Matrix::dense(n, n, std::move(values));
}

std::vector<Matrix> examples() {
    return {dominantDense(300), *gridSystem({150, 140, 1}, 0.5).matrix, randomMatrix(9000, 12, false, 1.5, 1)};
}

void expectSound(const StreamPlan& plan, const Matrix& matrix) {
    Index next = 0;
    for (const StreamPlan::Block& block : plan.blocks) {
        ASSERT_EQ(block.firstRow, next);
        next += block.rows;
        EXPECT_LE(plan.slotBytesFor(block), plan.slotBytes);
        EXPECT_EQ(block.entries, matrix.rowBegin(next) - matrix.rowBegin(block.firstRow));
        bool inWindow = true;
        for (Index row = block.firstRow; row < next; ++row)
            matrix.forEachInRow(row, [&](Index column, double) {
                inWindow = inWindow && column >= block.firstColumn && column < block.firstColumn + block.columns;
            });
        EXPECT_TRUE(inWindow);
    }
    EXPECT_EQ(next, matrix.rows);
}

TEST(StreamPlan, CoversEveryRowWithinTheBudgetAndKeepsWhatFits) {
    for (const Matrix& matrix : examples()) {
        const auto bytes = static_cast<std::size_t>(matrix.storedEntries()) * (matrix.isDense() ? 8 : 12);
        for (const double share : {0.15, 0.5, 2.0}) {
            const auto budget = static_cast<std::size_t>(share * static_cast<double>(bytes));
            const StreamPlan plan = planStreaming(matrix, sizeof(double), budget);
            expectSound(plan, matrix);
            EXPECT_LE(plan.deviceBytes(), budget);
            EXPECT_LE(plan.residentShare(), share);
            if (share >= 0.5) {
                EXPECT_GE(plan.residentShare(), share / 2);
            }
        }
    }
}

TEST(StreamPlan, ABandedMatrixNeedsLessThanOneVector) {
    const Matrix matrix = *gridSystem({100, 1000, 1}).matrix;
    const StreamPlan plan = planStreaming(matrix, sizeof(double), 40'000);
    expectSound(plan, matrix);
    EXPECT_LE(plan.deviceBytes(), 40'000);
}

using Streaming = OnEachDevice;
RUN_ON_EACH_DEVICE(Streaming);

TEST_P(Streaming, IteratesEqualThoseInMemory) {
    for (Matrix& matrix : examples())
        for (const Precision precision : {Precision::float64, Precision::float32}) {
            const LinearSystem system = systemOf(matrix);
            SolveSettings settings{.maxIterations = 12, .precision = precision, .omega = 0.9};
            const Solved inMemory = solve(system, "jacobi", GetParam(), settings);
            settings.gpuMemory = 200'000;
            const Solved streamed = solve(system, "jacobi", GetParam(), settings);

            EXPECT_FALSE(inMemory.streaming);
            ASSERT_TRUE(streamed.streaming);
            EXPECT_LT(distance(streamed.x, inMemory.x), precision == Precision::float64 ? 1e-12 : 1e-5);
            EXPECT_LE(streamed.streaming->peakBytes, *settings.gpuMemory);
            const double streamedEntries = (1 - streamed.streaming->residentShare) * matrix.storedEntries();
            EXPECT_GT(streamedEntries, 0);
            EXPECT_GT(streamed.streaming->bytesMoved, 12 * sizeof(float) * streamedEntries);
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
