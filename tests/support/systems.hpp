#pragma once

#include "kernels/solvers/solver.hpp"

namespace residua::test {

/// The Laplacian of a grid with upwind flow of cell Péclet number `peclet`, and a right-hand side of ones.
LinearSystem gridSystem(GridShape shape, double peclet = 0);

/// A seeded sparse matrix with rows of unequal length, whose diagonal is `dominance` times the rest of its row.
Matrix randomMatrix(Index rows, int entriesEach, bool symmetric, double dominance, std::uint64_t seed);

/// With a right-hand side of ones.
LinearSystem systemOf(Matrix matrix);

/// Every iteration with every preconditioner that it takes, but for those that need two blocks.
std::vector<std::string> everyMethod();

std::vector<double> product(const Matrix& matrix, std::span<const double> x);
/// The largest difference, over the largest element of `expected`.
double distance(std::span<const double> actual, std::span<const double> expected);

struct Solved : SolveRecord {
    std::vector<double> x;
};
/// Runs a method to its end, `batch` iterations at a time.
Solved solve(const LinearSystem& system, const SolverSpec& method, Device device, const SolveSettings& settings = {},
             std::int64_t batch = 1'000'000);

} // namespace residua::test
