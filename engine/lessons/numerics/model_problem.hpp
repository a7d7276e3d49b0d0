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
RunRequest onCpu(SolverSpec method, SolveSettings settings = {});
/// Its last frame is the solution.
std::shared_ptr<const Run> solveOnCpu(const Problem& problem, const SolverSpec& method, const SolveSettings& settings,
                                      TaskControl& control);

struct Iterates {
    std::vector<std::vector<double>> x; ///< at iterations 0, 1, ...
    SolveRecord record;
};

/// Those of a symmetric system, as far as so many iterations or the end of the run. The tolerance is relative to the
/// start's own residual, so that b may be zero.
Iterates iteratesOf(const LinearSystem& system, const SolverSpec& method, const SolveSettings& settings, int iterations,
                    TaskControl& control);

/// A x = b for a square matrix with these entries, and a row for each value of b.
std::shared_ptr<const LinearSystem> systemOf(std::span<const Matrix::Entry> entries, std::vector<double> b);

/// A run from zero of at most so many iterations, even of a method that is predicted to fail.
SolveRecord recordOf(const LinearSystem& system, bool symmetric, const SolverSpec& method, int iterations,
                     TaskControl& control);
/// The first iteration at which a history is at or below `level`; NaN if there is none.
double firstBelow(std::span<const double> history, double level = SolveSettings().tolerance);

/// A⁻¹b, by a factorisation.
std::vector<double> exactSolution(const Matrix& matrix, std::span<const double> b, TaskControl& control);
/// |x - exact| / |exact|
double relativeError(std::span<const double> x, std::span<const double> exact);

/// b - Ax
std::vector<double> residualOf(const LinearSystem& system, std::span<const double> x);

/// The factor by which an iteration multiplies the residual, on average over the second half of a history.
/// NaN if that is too short to tell.
double lateRate(std::span<const double> history);

} // namespace residua
