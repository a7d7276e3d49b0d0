// The forms of SOR that save passes over memory, against the forms that do not.

#include "kernels/sparse/colouring.hpp"
#include "kernels/sparse/grid.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/systems.hpp"

namespace residua {
namespace {

using namespace test;
using Sor = OnEachDevice;
RUN_ON_EACH_DEVICE(Sor);

/// A grid with a seeded right-hand side and a few fixed cells.
LinearSystem holedGrid(GridShape shape) {
    LinearSystem system = gridSystem(shape);
    for (Index cell = 0; cell < shape.cells(); ++cell) {
        system.stencil->fixed.push_back(hash64(cell) % 97 == 1 ? 1 : 0);
        system.rhs[cell] = hashToUnit(cell) - 0.3;
    }
    system.matrix = std::make_shared<const Matrix>(gridMatrix(*system.stencil));
    return system;
}

SolveSettings withKernel(SolveSettings settings, const char* kernel) {
    settings.kernels = {kernel};
    return settings;
}

TEST_P(Sor, EveryBlockedIterateIsTheByColourOne) {
    // Odd and even sides, one tile and several along each axis, and sides shorter than a tile's rim.
    const GridShape shapes[] = {{3, 70, 1},   {48, 46, 1}, {49, 47, 1}, {401, 131, 1}, {4200, 69, 1}, {90, 1, 1},
                                {57, 17, 11}, {6, 45, 2},  {2, 1, 30},  {120, 67, 21}, {1, 40, 9},    {900, 33, 4}};
    for (const GridShape shape : shapes)
        for (const Precision precision : {Precision::float64, Precision::float32}) {
            SCOPED_TRACE(testing::Message() << shape.nx << " x " << shape.ny << " x " << shape.nz);
            const LinearSystem system = holedGrid(shape);
            const SolveSettings settings{.precision = precision, .omega = 1.7};
            Solver plain(system, true, Method::parse("rb-sor"), withKernel(settings, "by-colour"), GetParam());
            Solver blocked(system, true, Method::parse("rb-sor"), withKernel(settings, "blocked"), GetParam());
            for (const int batch : {1, 1, 1, 1, 1, 1, 1, 4, 13}) {
                plain.advance(batch);
                blocked.advance(batch);
                ASSERT_TRUE(blocked.iterate().solution == plain.iterate().solution) << blocked.record().iterations;
            }
            EXPECT_EQ(blocked.record().iterations, 24);
            EXPECT_LT(distance(blocked.record().history, plain.record().history), 1e-12);
        }
}

TEST_P(Sor, ABlockedRunStopsAtTheSameIterationWhateverTheBatch) {
    for (const GridShape shape : {GridShape{60, 50, 1}, {12, 34, 10}})
        for (const Precision precision : {Precision::float64, Precision::mixed})
            // These end at various places within a trip.
            for (const double tolerance : {1e-3, 1e-5, 3e-6, 1e-7, 1e-9, 1e-11}) {
                const LinearSystem system = holedGrid(shape);
                const SolveSettings settings{.tolerance = tolerance, .precision = precision, .omega = 1.7};
                setHostThreads(1);
                const Solved plain = solve(system, "rb-sor", GetParam(), withKernel(settings, "by-colour"));
                const Solved whole = solve(system, "rb-sor", GetParam(), withKernel(settings, "blocked"));
                setHostThreads(0);
                const Solved pieces = solve(system, "rb-sor", GetParam(), withKernel(settings, "blocked"), 7);
                EXPECT_EQ(whole.outcome.verdict, Verdict::converged);
                EXPECT_EQ(whole.iterations, plain.iterations);
                EXPECT_TRUE(whole.x == plain.x && pieces.x == whole.x && pieces.history == whole.history);
            }
}

TEST(SorOnThreads, TheirNumberChangesNoBit) {
    // Large enough for threads; the first two have lines for more than sixteen bands.
    for (const GridShape shape : {GridShape{300, 420, 1}, {40, 270, 12}, {120, 67, 21}}) {
        SCOPED_TRACE(testing::Message() << shape.nx << " x " << shape.ny << " x " << shape.nz);
        const LinearSystem system = holedGrid(shape);
        const auto solveWith = [&](const char* kernel, int threads) {
            setHostThreads(threads);
            return solve(system, "rb-sor", Device::cpu(), withKernel({.tolerance = 1e-4, .omega = 1.7}, kernel));
        };
        const Solved one = solveWith("blocked", 1), three = solveWith("blocked", 3), plain = solveWith("by-colour", 0);
        EXPECT_EQ(one.outcome.verdict, Verdict::converged);
        EXPECT_TRUE(three.history == one.history);
        EXPECT_TRUE(three.x == one.x && plain.x == one.x);
    }
}

TEST_P(Sor, AMatrixSweptOnceGivesTheTextbookIteratesAndTheirResiduals) {
    std::vector<Matrix::Entry> diagonal;
    diagonal.reserve(40);
    for (Index row = 0; row < 40; ++row)
        diagonal.push_back({row, row, 1 + hashToUnit(row)});
    // One colour, two, and many, with and without a symmetric pattern.
    for (const Matrix& a : {Matrix::fromEntries(40, 40, diagonal), *gridSystem({21, 14, 1}, 0.3).matrix,
                            randomMatrix(900, 9, true, 1.01, 2), randomMatrix(500, 5, false, 1.2, 3)}) {
        const LinearSystem system = systemOf(a);
        const std::vector<Index> order = colourGreedily(a).order;
        constexpr double omega = 1.2;
        Solver solver(system, false, Method::parse("rb-sor"), {.omega = omega, .traceTrueResidual = true}, GetParam());
        std::vector<double> x(a.rows);
        for (int sweep = 1; sweep <= 6; ++sweep) {
            for (const Index row : order) {
                double r = 1;
                a.forEachInRow(row, [&](Index column, double value) { r -= value * x[column]; });
                x[row] += omega * r / a.at(row, row);
            }
            solver.advance(1);
            EXPECT_LT(distance(solver.iterate().solution, x), 1e-13) << a.rows;
            EXPECT_NEAR(solver.record().history.at(sweep), solver.record().trueResiduals.at(sweep).residual, 1e-13);
        }
    }
}

} // namespace
} // namespace residua
