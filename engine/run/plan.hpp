#pragma once

#include "engine/model/problem.hpp"
#include "engine/run/run.hpp"
#include "kernels/solvers/solver_spec.hpp"

namespace residua {

struct Attempt {
    SolverSpec solver;
    SolveSettings settings;
};

/// What a request comes to: methods to try in turn, and where.
struct Plan {
    std::vector<Attempt> attempts; ///< at least one; several only for `auto`
    Device device;
    std::string why; ///< a sentence for each thing that was left to choose
    /// Replaces a remedy that advises another method, when the last attempt has failed. Empty except for `auto`.
    std::string lastRemedy;
};

/// Chooses for the least total time, from the problem alone, so that the same request gives the same plan.
Plan planRun(const Problem& problem, const RunRequest& request);

/// The attempt that became the run. A run that an earlier release planned otherwise gets one from its request.
Attempt attemptOf(const Plan& plan, const Run& run);

} // namespace residua
