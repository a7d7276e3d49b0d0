#include "kernels/sparse/band_order.hpp"
#include "kernels/sparse/colouring.hpp"
#include "kernels/sparse/ordering.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/shuffled.hpp"
#include "tests/support/systems.hpp"

#include <algorithm>

namespace residua {
namespace {

using namespace test;

Matrix shuffledGrid(GridShape shape) {
    const LinearSystem grid = gridSystem(shape);
    return permute(*grid.matrix, shuffled(grid.matrix->rows));
}

std::vector<Index> orderOn(Device device, const Matrix& matrix) {
    Executor exec(device);
    return bandOrder(exec, DeviceCsr::mirror(exec, matrix)).download();
}

Index bandOf(const Matrix& matrix) {
    Index band = 0;
    for (Index row = 0; row < matrix.rows; ++row)
        matrix.forEachInRow(row,
                            [&](Index column, double /*value*/) { band = std::max(band, std::abs(column - row)); });
    return band;
}

class BandOrder : public OnEachDevice {};

TEST_P(BandOrder, GivesAShuffledSquareTheBandOfItsDiagonal) {
    const Matrix matrix = shuffledGrid({400, 400, 1});
    const std::vector<Index> order = orderOn(GetParam(), matrix);
    ASSERT_EQ(order.size(), 160'000);
    // From a corner the levels are the diagonals, and a neighbour is at most one place further along the next.
    EXPECT_LE(bandOf(permute(matrix, order)), 401);
}

TEST_P(BandOrder, ListsEveryRowOnceAndAsTheHostDoes) {
    // The first has levels wider than a GPU. The others have one-way entries, and rows that nothing leads to.
    for (const Matrix& matrix : {randomMatrix(300'000, 6, true, 2, 1), randomMatrix(100'000, 2, false, 2, 2),
                                 randomMatrix(100'000, 1, false, 2, 3)}) {
        std::vector<Index> order = orderOn(GetParam(), matrix);
        EXPECT_EQ(order, orderOn(Device::cpu(), matrix));
        std::ranges::sort(order);
        EXPECT_EQ(order, naturalOrder(matrix.rows));
    }
}

TEST_P(BandOrder, LeavesAloneAStencilANarrowBandAndAChain) {
    EXPECT_TRUE(orderOn(GetParam(), *gridSystem({200, 200, 4}).matrix).empty());
    EXPECT_TRUE(orderOn(GetParam(), shuffledGrid({100, 100, 1})).empty());
    EXPECT_TRUE(orderOn(GetParam(), shuffledGrid({200'000, 1, 1})).empty());
}

TEST_P(BandOrder, ARenumberedSolveReportsInTheUsersNumbering) {
    const Index side = GetParam().isGpu() ? 136 : 68;
    LinearSystem system = systemOf(shuffledGrid({side, side, side}));
    std::vector<double> exact(system.rhs.size());
    system.start.resize(exact.size());
    for (std::size_t i = 0; i < exact.size(); ++i) {
        exact[i] = hashToUnit(i + 7);
        system.start[i] = exact[i] + (i == 5 ? 1 : 0);
    }
    system.rhs = product(*system.matrix, exact);

    Solver solver(system, true, Method::parse("cg+jacobi"), {.tolerance = 1e-9}, GetParam());
    // Twelve bytes an entry would mean that it kept the scattered numbering.
    EXPECT_LT(solver.record().cost.bytes, 11.0 * system.matrix->storedEntries() + 12 * 8.0 * system.matrix->rows);
    const std::vector<double> first = solver.iterate().residual;
    EXPECT_EQ(std::ranges::min_element(first) - first.begin(), 5);
    solver.advance(1000);
    EXPECT_EQ(solver.record().outcome.verdict, Verdict::converged);
    EXPECT_LT(distance(solver.iterate().solution, exact), 1e-5);
}

RUN_ON_EACH_DEVICE(BandOrder);

} // namespace
} // namespace residua
