#pragma once

// What the lessons' numerics share: small problems, solved at once on the CPU. All throw Cancelled.

#include "engine/model/problem.hpp"
#include "engine/run/run.hpp"
#include "kernels/base/task_control.hpp"

#include <span>

namespace residua {

/// `builtin` is a name such as "poisson2d:31".
std::shared_ptr<const Problem> modelProblem(const std::string& builtin, TaskControl& control);
/// The five-point Laplacian on so many unknowns a side, with a load of 1.
std::shared_ptr<const Problem> poissonProblem(int side, TaskControl& control);

/// Such as "cg+ilu"; the method alone if the preconditioner's name is empty.
inline std::string preconditioned(const std::string& method, const std::string& preconditioner) {
    return preconditioner.empty() ? method : method + "+" + preconditioner;
}

/// A request that runs on the CPU, even if the method is predicted to fail.
RunRequest onCpu(std::string method, SolveSettings settings = {});
/// Its last frame is the solution.
std::shared_ptr<const Run> solveOnCpu(const Problem& problem, const std::string& method, const SolveSettings& settings,
                                      TaskControl& control);

struct Iterates {
    std::vector<std::vector<double>> x; ///< at iterations 0, 1, ...
    SolveRecord record;
};

/// Those of a symmetric system, as far as so many iterations or the end of the run. The tolerance is relative to the
/// start's own residual, so that b may be zero.
Iterates iteratesOf(const LinearSystem& system, const std::string& method, const SolveSettings& settings,
                    int iterations, TaskControl& control);

/// b - Ax
std::vector<double> residualOf(const LinearSystem& system, std::span<const double> x);

/// The factor by which an iteration multiplies the residual, on average over the second half of a history.
/// NaN if that is too short to tell.
double lateRate(std::span<const double> history);

} // namespace residua
