#pragma once

#include "engine/problem/solution_summary.hpp"
#include "engine/run/run.hpp"

namespace residua {

/// What is known of a run that Residua made on PETSc. Residuals are of its last iterate, and relative to all of b.
struct ParallelFigures {
    std::string options; ///< all that PETSc was given
    std::string version;
    std::vector<std::int64_t> rankStarts; ///< each rank's first row, and then the number of rows
    // These are empty until it has ended.
    std::vector<double> rankResiduals, rankPeakBytes;
    std::vector<std::int64_t> worstRows; ///< from 1, the worst first
    std::vector<double> worstResiduals;
    std::vector<double> solution; ///< the norm, the maximum and the largest magnitude of x
    std::string output;           ///< what PETSc printed; never saved
};

/// For tables, such as "cpu", "cuda:1" or "petsc".
inline std::string deviceNameOf(const Run& run) {
    return run.parallel ? "petsc" : run.device.name();
}

/// As summarise(), but of the whole solution where the frames hold only a picture of it.
inline SolutionSummary summarise(const Problem& problem, const Run& run, const Frame& result) {
    if (!problem.thinning)
        return summarise(problem, result.solution);
    std::vector<double> known = run.parallel ? run.parallel->solution : std::vector<double>();
    known.resize(3, std::numeric_limits<double>::quiet_NaN());
    return {known[0], known[1], known[2], std::nullopt};
}

} // namespace residua
