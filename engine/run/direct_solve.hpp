#pragma once

#include "engine/model/problem.hpp"
#include "kernels/solvers/solver.hpp"

namespace residua {

/// Whether the system is small or narrowly banded. Fill-in makes the cost of other factorisations hard to foresee.
bool fitsDirectSolve(const Problem& problem);

struct DirectSolution {
    SolveRecord record; ///< an iteration is one pair of triangular solves
    Iterate iterate;    ///< empty if the matrix could not be factorised
};

/// Eigen's sparse LU with iterative refinement. Throws Unsuitable or Cancelled.
DirectSolution solveDirectly(const Problem& problem, double tolerance, TaskControl& control);

} // namespace residua
