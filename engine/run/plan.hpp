#pragma once

#include "engine/model/problem.hpp"
#include "engine/run/run.hpp"

#include <string>
#include <vector>

namespace residua {

struct Attempt {
    /// Methods of one kind find the same systems hard.
    enum class Kind { oneLevel, multilevel, direct };

    SolverSpec solver;
    SolveSettings settings;
    // The rest is for `auto`.
    Kind kind = Kind::oneLevel;
    double setupSeconds = 0, seconds = 0; ///< as forecast; the second is for all of it
    double kernels = 0;                   ///< in an iteration
    std::int64_t probe = 0;               ///< the iterations before its rate says anything
    bool isTrial = false;                 ///< it goes first only because it costs little, and gets no patience
};

/// What a request comes to: the methods that may be tried, and where.
struct Plan {
    std::vector<Attempt> attempts; ///< at least one, the most promising first
    Device device;
    std::string why; ///< a sentence for each thing that was left to choose
    /// Replaces a remedy that advises another method, when the last attempt has failed. Empty except for `auto`.
    std::string lastRemedy;
};

/// Chooses for the least total time, from the problem alone, so that the same request gives the same plan.
Plan planRun(const Problem& problem, const RunRequest& request);

} // namespace residua
