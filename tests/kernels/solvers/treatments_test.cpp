#include "kernels/solvers/treated_system.hpp"
#include "kernels/sparse/colouring.hpp"
#include "kernels/sparse/ordering.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/shuffled.hpp"
#include "tests/support/systems.hpp"

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

using namespace test;

/// Rows and columns in units that differ by up to so many powers of ten.
Matrix inMixedUnits(Matrix matrix, double rowDecades, double columnDecades) {
    for (Index row = 0; row < matrix.rows; ++row)
        for (Index k = matrix.rowStart[row]; k < matrix.rowStart[row + 1]; ++k)
            matrix.values[k] *=
                std::pow(10, rowDecades * hashToUnit(row) + columnDecades * hashToUnit(matrix.columns[k]));
    return matrix;
}

/// (b - Ax) / |b| for a right-hand side of ones.
std::vector<double> residualOf(const Matrix& matrix, const std::vector<double>& x) {
    std::vector<double> r = product(matrix, x);
    for (double& value : r)
        value = (1 - value) / std::sqrt(matrix.rows);
    return r;
}

double normOf(const std::vector<double>& vector) {
    double norm = 0;
    for (const double value : vector)
        norm = std::hypot(norm, value);
    return norm;
}

TEST(Orderings, CuthillMcKeeRecoversTheBandOfAShuffledGrid) {
    for (const auto& [shape, width] : {std::pair(GridShape{500, 1, 1}, 1), std::pair(GridShape{60, 7, 1}, 8)})
        for (const bool symmetric : {true, false}) {
            const Matrix mixed = permute(*gridSystem(shape).matrix, shuffled(shape.nx * shape.ny));
            const Matrix banded = permute(mixed, reverseCuthillMcKee(mixed, symmetric));
            for (Index row = 0; row < banded.rows; ++row)
                banded.forEachInRow(row, [&](Index column, double) { ASSERT_LE(std::abs(column - row), width); });
        }
}

TEST(Orderings, TheDiagonalIsTheLargestOfAllPermutations) {
    constexpr Index n = 6;
    int singular = 0;
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        std::vector<double> values(std::size_t{n} * n);
        for (std::uint64_t state = 100 * seed; double& value : values) {
            value = hashToUnit(state) < 0.45 ? std::exp(9 * hashToUnit(state + 50)) - 3 : 0;
            ++state;
        }
        const Matrix matrix = Matrix::dense(n, n, values);
        const auto diagonalOf = [&](const std::vector<Index>& order) {
            double size = order.empty() ? 0 : 1;
            for (Index column = 0; const Index row : order)
                size *= std::abs(matrix.at(row, column++));
            return size;
        };
        double best = 0;
        for (std::vector<Index> order = naturalOrder(n);;) {
            best = std::max(best, diagonalOf(order));
            if (!std::ranges::next_permutation(order).found)
                break;
        }
        singular += best == 0 ? 1 : 0;
        EXPECT_NEAR(diagonalOf(largestDiagonalOrder(matrix)), best, 1e-12 * best) << seed;
    }
    EXPECT_GT(singular, 10);
    EXPECT_LT(singular, 150);
}

class Treated : public OnEachDevice {};
RUN_ON_EACH_DEVICE(Treated);

TEST_P(Treated, EveryMethodReportsTheResidualOfTheUsersSystem) {
    const Matrix grid = *gridSystem({12, 9, 1}).matrix;
    for (const std::string& name : everyMethod())
        for (const Precision precision : {Precision::float64, Precision::mixed}) {
            const Method method = Method::parse(name);
            const bool symmetric = method.info->traits.needsSymmetry;
            LinearSystem system = systemOf(symmetric ? inMixedUnits(grid, 3, 3)
                                                     : takeRows(inMixedUnits(grid, 3, 5), shuffled(grid.rows)));
            system.start.assign(grid.rows, 1e-7);
            SolveSettings settings{.precision = precision, .treatments = {true, true, !symmetric}};
            if (method.info->traits.omega)
                settings.omega = 1;
            Solver solver(system, symmetric, method, settings, GetParam());
            EXPECT_EQ(solver.iterate().solution, system.start) << name;
            solver.advance(2);
            const Iterate early = solver.iterate();
            if (const auto expected = residualOf(*system.matrix, early.solution); normOf(expected) > 1e-3) {
                EXPECT_LT(distance(early.residual, expected), 1e-7) << name;
                if (!name.starts_with("qmr")) { // whose curve is a bound
                    EXPECT_NEAR(solver.record().history.back() / normOf(expected), 1, 1e-2) << name;
                }
            }
            solver.advance(100'000);
            EXPECT_EQ(solver.record().outcome.verdict, Verdict::converged) << name;
            const double residual = normOf(residualOf(*system.matrix, solver.iterate().solution));
            EXPECT_LE(residual, 1e-8) << name;
            EXPECT_NEAR(solver.record().residual, residual, 1e-10) << name;
        }
}

TEST_P(Treated, ScalingUndoesMixedUnits) {
    const Matrix grid = *gridSystem({20, 20, 1}).matrix;
    const SolveSettings scaled{.maxIterations = 2000, .treatments = {.scale = true}};
    for (const auto& [method, rows, columns] : {std::tuple("cg", 6, 6), {"bicgstab", 4, 0}, {"bicgstab", 0, 12}}) {
        const LinearSystem system = systemOf(inMixedUnits(grid, rows, columns));
        const auto run = [&](const SolveSettings& settings) {
            Solver solver(system, rows == columns, Method::parse(method), settings, GetParam());
            solver.advance(settings.maxIterations);
            return solver.record();
        };
        const SolveRecord treated = run(scaled), plain = run({.maxIterations = 2000});
        EXPECT_TRUE(isSuccess(treated.outcome.verdict)) << method;
        EXPECT_LT(treated.iterations, 300) << method;
        EXPECT_GT(plain.iterations, 3 * treated.iterations) << method;
    }
}

TEST_P(Treated, BeliefsOnAChainAreStillItsInverse) {
    const Matrix chain = permute(inMixedUnits(*gridSystem({9, 1, 1}).matrix, 4, 4), shuffled(9));
    const LinearSystem system = systemOf(chain);
    const Solver plain(system, true, Method::parse("gabp"), {}, GetParam());
    const Solver treated(system, true, Method::parse("gabp"), {.treatments = {true, true, true}}, GetParam());
    ASSERT_EQ(treated.variance().size(), 9U);
    for (std::size_t k = 0; k < 9; ++k)
        EXPECT_NEAR(treated.variance()[k] / plain.variance()[k], 1, 1e-4);
}

TEST(Treatments, RefuseWhatCannotWork) {
    const auto start = [](std::vector<double> values, const char* method) {
        const LinearSystem system = systemOf(Matrix::dense(3, 3, std::move(values)));
        const Solver solver(system, true, Method::parse(method), {.treatments = {.permute = true}}, Device::cpu());
    };
    EXPECT_THROW(start({1, 1, 1, 1, 0, 0, 1, 0, 0}, "gmres"), Unsuitable) << "two rows have only the first column";
    EXPECT_THROW(start({0, 1, 0, 1, 0, 0, 0, 0, 1}, "cg"), Unsuitable);
    EXPECT_NO_THROW(start({2, 1, 0, 1, 2, 0, 0, 0, 1}, "cg")) << "no row of a definite matrix moves";
}

} // namespace
} // namespace residua
