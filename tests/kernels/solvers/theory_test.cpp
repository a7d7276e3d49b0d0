// The methods against iteration counts of independent textbook programs, against theory, and against plain loops.

#include "kernels/sparse/grid.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/systems.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

namespace residua {
namespace {

using namespace test;
using Vector = std::vector<double>;
using Theory = OnEachDevice;
RUN_ON_EACH_DEVICE(Theory);

TEST_P(Theory, IterationCountsMatchTheReference) {
    constexpr const char* names[] = {"jacobi", "gauss-seidel", "rb-sor",   "gabp-sync",
                                     "gabp",   "cg",           "bicgstab", "qmrcgstab"};
    constexpr struct {
        GridShape shape;
        double peclet;
        int counts[8];
    } references[] = {
        {{16, 16, 1}, 0, {1064, 543, 65, 524, 274, 28, 21, 21}},
        {{32, 32, 1}, 0, {4020, 2048, 129, 1999, 1044, 59, 44, 44}},
        {{64, 64, 1}, 0, {15599, 7948, 261, 7787, 4066, 119, 84, 86}},
        {{16, 16, 16}, 0, {1060, 540, 64, 701, 362, 39, 30, 30}},
        {{32, 32, 1}, 0.1, {3264, 1663, 0, 0, 0, 0, 67, 69}},
        {{32, 32, 1}, 1, {447, 227, 0, 0, 0, 0, 61, 61}},
    };
    for (const auto& [shape, peclet, counts] : references)
        for (int k = 0; k < 8; ++k) {
            if (counts[k] == 0)
                continue;
            const Solved solved = solve(gridSystem(shape, peclet), names[k], GetParam());
            EXPECT_EQ(solved.outcome.verdict, Verdict::converged);
            EXPECT_NEAR(solved.iterations, counts[k], k < 6 ? 1 : 0.15 * counts[k]) << names[k] << " " << shape.nx;
        }
}

TEST_P(Theory, RatesAreYoungs) {
    const LinearSystem system = gridSystem({24, 24, 1});
    const double rho = std::cos(std::numbers::pi / 25);
    const auto rateOf = [&](const char* method, std::optional<double> omega, int from) {
        const Vector history =
            solve(system, SolverSpec(method).with("omega", omega), GetParam(), {.tolerance = 1e-11}).history;
        return std::pow(history.at(2 * from) / history.at(from), 1.0 / from);
    };
    EXPECT_NEAR(rateOf("jacobi", {}, 500), rho, 1e-7);
    EXPECT_NEAR(rateOf("jacobi", 0.7, 500), 0.3 + 0.7 * rho, 1e-7);
    EXPECT_NEAR(rateOf("gauss-seidel", {}, 300), rho * rho, 1e-7);
    const double root = (1.5 * rho + std::sqrt(2.25 * rho * rho - 2)) / 2;
    EXPECT_NEAR(rateOf("rb-sor", 1.5, 100), root * root, 1e-6);
    // At the optimum the eigenvalue ω - 1 is double, so the residual falls as k (ω - 1)^k.
    const double best = 2 / (1 + std::sin(std::numbers::pi / 25));
    EXPECT_NEAR(rateOf("rb-sor", {}, 50), (best - 1) * std::pow(2, 1.0 / 50), 2e-3);
}

TEST_P(Theory, TheEstimatedOmegaIsNearTheOptimum) {
    LinearSystem plain = gridSystem({40, 40, 1});
    plain.stencil.reset();
    const double cosine = std::cos(std::numbers::pi / 41);
    EXPECT_NEAR(*solve(plain, "rb-sor", GetParam()).omega, 2 / (1 + std::sqrt(1 - cosine * cosine)), 2e-3);
    const double rho = 2 * std::sqrt(1.2) / 2.2 * cosine;
    EXPECT_NEAR(*solve(gridSystem({40, 40, 1}, 0.2), "rb-sor", GetParam()).omega, 2 / (1 + std::sqrt(1 - rho * rho)),
                1e-2);
}

/// SOR as in the book, on the rows in the given order.
Vector sweeps(const LinearSystem& system, const std::vector<Index>& order, double omega, int count) {
    Vector x(order.size());
    for (int sweep = 0; sweep < count; ++sweep)
        for (const Index row : order) {
            double r = system.rhs[row];
            system.matrix->forEachInRow(row, [&](Index column, double a) { r -= a * x[column]; });
            x[row] += omega * r / system.matrix->at(row, row);
        }
    return x;
}

TEST_P(Theory, AllSorKernelsGiveTheTextbookIterates) {
    for (const GridShape shape :
         {GridShape{1, 1, 1}, {2, 3, 1}, {70, 19, 1}, {70, 99, 1}, {131, 10, 1}, {9, 8, 7}, {66, 5, 4}}) {
        LinearSystem system = gridSystem(shape);
        std::vector<Index> order;
        for (Index colour = 0; colour < 2; ++colour)
            for (Index cell = 0; cell < shape.cells(); ++cell)
                if ((cell % shape.nx + cell / shape.nx % shape.ny + cell / shape.nx / shape.ny) % 2 == colour)
                    order.push_back(cell);
        for (Index cell = 0; cell < shape.cells(); ++cell) {
            const bool fixed = cell > 0 && hash64(cell) % 7 == 0;
            system.stencil->fixed.push_back(fixed ? 1 : 0);
            system.rhs[cell] = fixed ? 0 : hashToUnit(cell);
        }
        system.matrix = std::make_shared<const Matrix>(gridMatrix(*system.stencil));

        for (const ParameterChoice& kernel : methods().find("rb-sor")->parameter("kernel")->choices) {
            const SolverSpec sor = SolverSpec("rb-sor(omega=1.6)").with("kernel", {std::string(kernel.name)});
            const Solved solved = solve(system, sor, GetParam(), {.maxIterations = 7});
            EXPECT_LT(distance(solved.x, sweeps(system, order, 1.6, 7)), 1e-13) << kernel.name << " " << shape.nx;
            EXPECT_NEAR(solved.history.back(), solved.residual, 1e-12) << kernel.name;
        }
    }
}

TEST(NaturalOrder, IsTheTextbookSweep) {
    const LinearSystem system = systemOf(randomMatrix(200, 6, false, 1.1, 1));
    std::vector<Index> order(200);
    std::iota(order.begin(), order.end(), 0);
    const Solved solved = solve(system, "gauss-seidel(order=natural)", Device::cpu(), {.maxIterations = 3});
    EXPECT_LT(distance(solved.x, sweeps(system, order, 1, 3)), 1e-13);
}

double dot(const Vector& a, const Vector& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Vector plus(Vector a, double factor, const Vector& b) {
    for (std::size_t i = 0; i < a.size(); ++i)
        a[i] += factor * b[i];
    return a;
}

/// QMRCGSTAB in the letters of Chan and others (1994). Returns x, and the bound after each iteration.
std::pair<Vector, Vector> paperQmrcgstab(const LinearSystem& system, int iterations) {
    const Vector& shadow = system.rhs;
    Vector r = shadow, x(r.size()), p = x, v = x, d = x, bounds{1};
    double rho = 1, alpha = 1, omega = 1, tau = std::sqrt(dot(r, r)), theta = 0, eta = 0;
    const auto quasiMinimise = [&](const Vector& residual, const Vector& direction, double step) {
        d = plus(direction, theta * theta * eta / step, d);
        theta = std::sqrt(dot(residual, residual)) / tau;
        const double c = 1 / std::sqrt(1 + theta * theta);
        tau *= theta * c;
        eta = c * c * step;
        x = plus(x, eta, d);
    };
    for (int k = 1; k <= iterations; ++k) {
        const double beta = dot(shadow, r) / rho * alpha / omega;
        rho = dot(shadow, r);
        p = plus(r, beta, plus(p, -omega, v));
        v = product(*system.matrix, p);
        alpha = rho / dot(shadow, v);
        const Vector s = plus(r, -alpha, v), t = product(*system.matrix, s);
        quasiMinimise(s, p, alpha);
        omega = dot(s, t) / dot(t, t);
        r = plus(s, -omega, t);
        quasiMinimise(r, s, omega);
        bounds.push_back(std::sqrt(2 * k + 1) * tau / std::sqrt(dot(shadow, shadow)));
    }
    return {x, bounds};
}

TEST_P(Theory, QmrcgstabIsThePapersWhateverIsSwitchedOff) {
    const LinearSystem system = gridSystem({20, 17, 1}, 0.3);
    const auto [x, bounds] = paperQmrcgstab(system, 8);
    for (const std::vector<std::string>& kernels : std::vector<std::vector<std::string>>{
             {}, {"no-packing"}, {"no-texture"}, {"no-merging"}, {"no-packing", "no-texture", "no-merging"}})
        // A constant diagonal leaves the iterates as they are.
        for (const char* method : {"qmrcgstab", "pqmrcgstab"}) {
            const Solved solved = solve(system, SolverSpec(method).with("kernel", kernels), GetParam(),
                                        {.maxIterations = 8, .traceTrueResidual = true});
            EXPECT_LT(distance(solved.x, x), 1e-9);
            EXPECT_LT(distance(solved.history, bounds), 1e-9);
            ASSERT_EQ(solved.trueResiduals.size(), 9);
            for (const auto& [iteration, residual] : solved.trueResiduals)
                EXPECT_LE(residual, bounds[iteration]);
        }
}

TEST_P(Theory, GabpIsExactOnATreeAndSoAreItsVariances) {
    constexpr Index n = 31, diameter = 8;
    std::vector<Matrix::Entry> entries{{0, 0, 4}};
    for (Index child = 1; child < n; ++child)
        entries.insert(entries.end(), {{child, child, 4 + hashToUnit(child)},
                                       {child, (child - 1) / 2, -1},
                                       {(child - 1) / 2, child, hashToUnit(child) - 1.5}});
    LinearSystem system = systemOf(Matrix::fromEntries(n, n, entries));
    for (const char* method : {"gabp", "gabp-sync"}) {
        const Solved solved = solve(system, method, GetParam(), {.tolerance = 1e-13});
        EXPECT_EQ(solved.outcome.verdict, Verdict::converged);
        EXPECT_LE(solved.iterations, diameter);
        const Vector variance = Solver(system, false, method, {}, GetParam()).variance();
        for (const Index node : {0, 5, 30}) {
            LinearSystem column = system;
            column.rhs.assign(n, 0);
            column.rhs[node] = 1;
            EXPECT_NEAR(variance[node], solve(column, "gmres", Device::cpu(), {.tolerance = 1e-14}).x[node], 1e-12);
        }
    }
}

TEST_P(Theory, DampingDoublesGabpAndOverRelaxingCutsIt) {
    const LinearSystem system = gridSystem({32, 32, 1});
    EXPECT_NEAR(solve(system, "gabp-sync(damping=0.5)", GetParam()).iterations, 2 * 1999, 40);
    const Solved relaxed = solve(system, "gabp(omega=1.4)", GetParam());
    EXPECT_EQ(relaxed.outcome.verdict, Verdict::converged);
    EXPECT_LT(relaxed.iterations, 1044 / 3);
}

TEST_P(Theory, GabpForetellsItsDivergence) {
    // Positive definite, with every pair of unknowns strongly coupled.
    Vector values(36, 0.4);
    for (int k = 0; k < 6; ++k)
        values[7 * k] = 1 + 0.01 * k;
    const LinearSystem system = systemOf(Matrix::dense(6, 6, values));
    EXPECT_THROW(solve(system, "gabp-sync", GetParam()), Unsuitable);
    EXPECT_FALSE(isSuccess(solve(system, "gabp-sync", GetParam(), {.force = true}).outcome.verdict));
    EXPECT_EQ(solve(system, "cg+gabp", GetParam()).outcome.verdict, Verdict::converged);
}

TEST_P(Theory, IluIsExactWhereThereIsNoFill) {
    // Red/black elimination of a path fills only between black unknowns, and this one has a single black unknown.
    const std::vector<Matrix::Entry> entries{{0, 0, 3}, {0, 1, -1}, {1, 0, -2}, {1, 1, 5},
                                             {1, 2, 1}, {2, 1, -1}, {2, 2, 4}};
    EXPECT_EQ(solve(systemOf(Matrix::fromEntries(3, 3, entries)), "gmres+ilu", GetParam()).iterations, 1);
}

TEST(Cost, AMergedDiagonalAddsOnlyItsOwnPasses) {
    const LinearSystem system = gridSystem({20, 10, 1});
    const auto bytesOf = [&](const char* method) {
        return solve(system, method, Device::cpu(), {.maxIterations = 1}).cost.bytes;
    };
    constexpr double pass = 8 * 200;
    // CG reads the diagonal twice. QMRCGSTAB does too, stores two scaled vectors, and reads s beside one of them.
    EXPECT_EQ(bytesOf("cg+jacobi") - bytesOf("cg"), 2 * pass);
    EXPECT_EQ(bytesOf("qmrcgstab+jacobi") - bytesOf("qmrcgstab"), 5 * pass);
}

TEST_P(Theory, MultigridIterationsHardlyGrow) {
    for (const GridShape shape : {GridShape{64, 64, 1}, {256, 256, 1}, {16, 16, 16}, {64, 64, 64}}) {
        const Solved solved = solve(gridSystem(shape), "cg+amg", GetParam());
        EXPECT_EQ(solved.outcome.verdict, Verdict::converged);
        EXPECT_LE(solved.iterations, 18) << shape.nx;
    }
}

/// A grid with further unknowns, each of which depends on every `stride`th of the grid's.
Matrix withLongRows(Index count, Index stride, bool mirrored) {
    const Matrix grid = *gridSystem({100, 100, 1}).matrix;
    std::vector<Matrix::Entry> entries;
    for (Index row = 0; row < grid.rows; ++row)
        grid.forEachInRow(row, [&](Index column, double value) { entries.push_back({row, column, value}); });
    for (Index row = grid.rows; row < grid.rows + count; ++row) {
        entries.push_back({row, row, 10});
        for (Index column = row % stride; column < grid.rows; column += stride) {
            entries.push_back({row, column, -1});
            if (mirrored)
                entries.push_back({column, row, -1});
        }
    }
    return Matrix::fromEntries(grid.rows + count, grid.rows + count, entries);
}

TEST_P(Theory, LongRowsNeitherFillNorStallMultigrid) {
    for (const Matrix& matrix : {withLongRows(1, 1, false), withLongRows(3, 13, false), withLongRows(1, 1, true)})
        // Twice four sweeps on levels that shrink sixfold or threefold, and the transfers. A full second level would
        // take hundreds.
        for (const auto& [method, most] :
             {std::pair("qmrcgstab+amg(coarsening=aggregation)", 24), {"qmrcgstab+amg", 36}}) {
            const Solved solved = solve(systemOf(matrix), method, GetParam(), {.maxIterations = 60});
            EXPECT_EQ(solved.outcome.verdict, Verdict::converged) << method << matrix.storedEntries();
            EXPECT_LT(solved.cost.products, most) << method << matrix.storedEntries();
        }
}

} // namespace
} // namespace residua
