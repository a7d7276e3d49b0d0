// Block preconditioners, incomplete factors with fill, and FGMRES.

#include "tests/support/devices.hpp"
#include "tests/support/grids.hpp"
#include "tests/support/systems.hpp"

#include <gtest/gtest.h>

namespace residua::test {
namespace {

class Preconditioners : public OnEachDevice {
protected:
    static std::int64_t iterationsOn(const LinearSystem& system, const std::string& method) {
        const Solved solved = solve(system, method, GetParam(), {.maxIterations = 500});
        EXPECT_EQ(solved.outcome.verdict, Verdict::converged) << method;
        EXPECT_LT(distance(product(*system.matrix, solved.x), system.rhs), 1e-6) << method;
        return solved.heldBackBy.empty() ? solved.iterations : solved.heldBackBy.front().iteration;
    }
};
RUN_ON_EACH_DEVICE(Preconditioners);

/// Murphy, Golub and Wathen, 2000. With a diagonal A, both the product and the commutator are the exact complement.
TEST_P(Preconditioners, AnExactSchurComplementLeavesTwoIterationsOrThree) {
    const LinearSystem darcy = staggeredFlow(12, true);
    EXPECT_LE(iterationsOn(darcy, "fgmres+schur(complement=direct)"), 2);
    EXPECT_LE(iterationsOn(darcy, "gmres+schur(approximation=commutator,complement=direct)"), 2);
    EXPECT_LE(iterationsOn(darcy, "minres+schur(complement=direct)"), 3);
}

TEST_P(Preconditioners, SchurDoesNotSlowDownAsTheGridIsRefined) {
    for (const bool darcy : {false, true}) {
        const std::int64_t small = iterationsOn(staggeredFlow(30, darcy), "fgmres+schur");
        EXPECT_LE(small, 50);
        EXPECT_LE(iterationsOn(staggeredFlow(90, darcy), "fgmres+schur"), 1.5 * static_cast<double>(small));
    }
}

TEST_P(Preconditioners, SchurDoesNotSlowDownWhereOnlyMultipliersHoldTheBody) {
    const auto held = [](Index side) {
        const Index n = side * side;
        std::vector<Matrix::Entry> entries;
        for (Index cell = 0; cell < n; ++cell)
            for (const Index next : {cell % side + 1 < side ? cell + 1 : n, cell + side})
                if (next < n)
                    entries.insert(entries.end(),
                                   {{cell, cell, 1}, {next, next, 1}, {cell, next, -1}, {next, cell, -1}});
        for (Index k = 0; k < side; ++k) // by a mass matrix along one edge
            for (Index cell = std::max(0, k - 1); cell < std::min(side, k + 2); ++cell)
                entries.insert(entries.end(),
                               {{n + k, cell, cell == k ? 4.0 : 1.0}, {cell, n + k, cell == k ? 4.0 : 1.0}});
        return systemOf(Matrix::fromEntries(n + side, n + side, entries));
    };
    for (const char* method : {"fgmres(restart=100)+schur", "minres+schur"}) {
        const std::int64_t small = iterationsOn(held(60), method);
        EXPECT_LE(small, 100) << method;
        EXPECT_LE(iterationsOn(held(180), method), 1.5 * static_cast<double>(small)) << method;
    }
}

TEST_P(Preconditioners, SchurFindsItsBlocksWithNoFieldsOrRefuses) {
    LinearSystem stokes = staggeredFlow(20, false);
    const std::int64_t withFields = iterationsOn(stokes, "fgmres+schur");
    stokes.fieldOf.clear();
    EXPECT_EQ(iterationsOn(stokes, "fgmres+schur"), withFields);
    EXPECT_THROW(solve(systemOf(randomMatrix(50, 4, true, 2, 1)), "fgmres+schur", GetParam()), Unsuitable);
}

TEST_P(Preconditioners, FillAsWideAsTheBandIsExactInTheMatrixsOwnOrder) {
    const auto poisson = [](int n) {
        return systemOf(
            bilinearMatrix(evenPoints(n + 2), evenPoints(n), [](int, int) { return std::array{1.0, 0.0, 1.0}; }));
    };
    EXPECT_EQ(iterationsOn(poisson(12), "cg+ilu(fill=12,ordering=natural)"), 1);
    EXPECT_EQ(iterationsOn(systemOf(randomMatrix(20, 3, false, 1.1, 3)), "gmres+ilu(fill=20)"), 1);
    // Both ways of substituting: row after row, and wave by wave.
    for (const int n : {40, 300}) {
        const std::int64_t none = iterationsOn(poisson(n), "cg+ilu(ordering=natural)");
        EXPECT_LT(none, iterationsOn(poisson(n), "cg+ilu"));
        EXPECT_LT(iterationsOn(poisson(n), "cg+ilu(fill=2,ordering=natural)"), 0.7 * static_cast<double>(none));
    }
}

TEST_P(Preconditioners, FgmresIsGmresUnlessThePreconditionerVaries) {
    const LinearSystem system = systemOf(randomMatrix(2000, 6, false, 0.7, 5));
    const std::int64_t plain = iterationsOn(system, "gmres(restart=100)+jacobi");
    EXPECT_EQ(iterationsOn(system, "fgmres+jacobi"), plain);
    EXPECT_LT(iterationsOn(system, "fgmres+inner(method=gmres+jacobi)"), plain / 2);
    EXPECT_EQ(iterationsOn(system, "fgmres+inner(iterations=100,tolerance=1e-12,method=qmrcgstab+ilu)"), 1);
}

} // namespace
} // namespace residua::test
