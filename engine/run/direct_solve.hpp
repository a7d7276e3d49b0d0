#pragma once

#include "kernels/exec/monitor.hpp"
#include "kernels/solvers/solver.hpp"

namespace residua {

/// Fill-in makes the time and memory of larger factorisations hard to foresee.
constexpr Index mostDirectRows = 50'000;
constexpr std::int64_t mostDirectEntries = 2'500'000;

inline bool fitsDirectSolve(const Matrix& matrix) {
    return matrix.rows <= mostDirectRows && matrix.storedEntries() <= mostDirectEntries;
}

struct DirectSolution {
    SolveRecord record; ///< an iteration is one pair of triangular solves
    Iterate iterate;    ///< empty if the matrix could not be factorised
};

/// Eigen's sparse LU with iterative refinement, judged like any iteration. Throws Unsuitable or Cancelled.
DirectSolution solveDirectly(const LinearSystem& system, double tolerance, Monitor& monitor);

} // namespace residua
