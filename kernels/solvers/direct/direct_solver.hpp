#pragma once

#include "kernels/solvers/session.hpp"
#include "kernels/solvers/solver_spec.hpp"
#include "kernels/sparse/structure.hpp"

#include <memory>

namespace residua {

/// Factorises the system's matrix. An iteration of the session is one pair of triangular solves, by which it refines
/// x. `system` and `structure` must outlive it. Throws OutOfMemory or Cancelled.
std::unique_ptr<SolveSession> makeDirectSolver(const LinearSystem& system, const Structure& structure,
                                               const SolverSpec& spec, double tolerance, TaskControl& control);

} // namespace residua
