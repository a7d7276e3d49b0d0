#include "kernels/solvers/direct/factors.hpp"
#include "tests/support/grids.hpp"
#include "tests/support/systems.hpp"

#include <gtest/gtest.h>

namespace residua::test {
namespace {

Matrix diffusion(int n, double sign = 1) {
    return bilinearMatrix(evenPoints(n), evenPoints(n), [=](int, int) { return std::array{sign, 0.0, sign}; });
}

/// Solves for a known x, with the matrix and with its transpose. Returns whether that was by Cholesky's method.
bool solvesBothWays(const Matrix& matrix, bool symmetric) {
    const auto factors = factorise(matrix, {.mayBeDefinite = symmetric}, TaskControl::none());
    std::vector<double> x(matrix.rows), found(matrix.rows), ofTranspose(matrix.rows);
    for (Index row = 0; row < matrix.rows; ++row) {
        x[row] = hashToUnit(row) - 0.3;
        matrix.forEachInRow(row, [&](Index column, double value) { ofTranspose[column] += value * x[row]; });
    }
    factors->solve(product(matrix, x).data(), found.data(), false);
    EXPECT_LT(distance(found, x), 1e-9);
    factors->solve(ofTranspose.data(), found.data(), true);
    EXPECT_LT(distance(found, x), 1e-9);
    return factors->isCholesky;
}

TEST(Factors, AreCholeskysJustWhereTheMatrixIsDefinite) {
    EXPECT_TRUE(solvesBothWays(diffusion(30), true));
    EXPECT_TRUE(solvesBothWays(diffusion(30, -1), true));
    EXPECT_FALSE(solvesBothWays(randomMatrix(300, 5, true, 0.1, 1), true));
    EXPECT_FALSE(solvesBothWays(randomMatrix(300, 5, false, 0.5, 2), false));
    EXPECT_FALSE(solvesBothWays(*staggeredFlow(20, false).matrix, true));
    EXPECT_FALSE(solvesBothWays(Matrix::dense(2, 2, {1, 2, 3, 4}), false));
}

TEST(Factors, TakeAComplexMatrixAsItIs) {
    Matrix matrix = Matrix::fromEntries(4, 4,
                                        std::vector<Matrix::Entry>{{0, 1, -2},
                                                                   {1, 0, 2},
                                                                   {0, 2, 1},
                                                                   {0, 3, -1},
                                                                   {1, 2, 1},
                                                                   {1, 3, 1},
                                                                   {2, 0, 3},
                                                                   {3, 1, 3},
                                                                   {2, 2, 1},
                                                                   {3, 3, 1}});
    matrix.isComplex = true; // [2i, 1 + i; 3, 1]
    EXPECT_FALSE(solvesBothWays(matrix, false));
    EXPECT_EQ(factorise(matrix, {}, TaskControl::none())->entries, 6) << "two triangles of a 2 × 2 matrix";
}

TEST(Factors, OfASingularMatrixAreNullUnlessItIsPinned) {
    const Matrix floating = Matrix::dense(2, 2, {1, -1, -1, 1});
    EXPECT_EQ(factorise(floating, {.mayBeDefinite = true}, TaskControl::none()), nullptr);
    std::array<double, 2> b{1, -1}, x{};
    factorise(floating, {.mayBeDefinite = true, .pinned = {0}}, TaskControl::none())->solve(b.data(), x.data(), false);
    EXPECT_NEAR(x[0] - x[1], 1, 1e-15);
}

TEST(Factors, OperationsAreCountedBeforehand) {
    const Matrix matrix = diffusion(40);
    EXPECT_EQ(countFactorOperations(matrix, TaskControl::none()),
              factorise(matrix, {.mayBeDefinite = true}, TaskControl::none())->operations);
}

TEST(Factors, ReportTheirProgressAndHeedCancel) {
    struct CancelOnProgress : TaskControl {
        void report(std::string_view stage, double fraction) override {
            if (stage == "Factorising" && fraction > 0)
                throw Cancelled();
        }
    } control;
    // A random graph fills in almost completely, which takes seconds.
    EXPECT_THROW(factorise(randomMatrix(9000, 12, true, 2, 1), {.mayBeDefinite = true}, control), Cancelled);
    EXPECT_TRUE(solvesBothWays(diffusion(20), true));
}

} // namespace
} // namespace residua::test
