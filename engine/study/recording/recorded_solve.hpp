#pragma once

#include "engine/study/study.hpp"

namespace residua {

/// What is known of a solve that another program made, beside its run.
struct RecordedSolve {
    std::int64_t unknowns = 0;
    std::int64_t step = 0, newton = 0; ///< from 1; 0 if it has none
    std::string prefix;                ///< of its options, which tells a program's solvers apart
    bool isDisputed = false;           ///< the program calls it converged, and it is wrong
};

/// Whether the system stands for a recorded solve of which only the run was kept.
inline bool isHistoryOnly(const StudySystem& system) {
    return system.recorded && system.problem->lacksMatrix;
}
/// The other program's run, as a list that a race can join. Empty if the system was not recorded.
inline Runs recordedRuns(const StudySystem& system) {
    return system.recorded ? Runs{system.runs.front()} : Runs();
}

/// The problem, with no unknowns, that all such systems share.
std::shared_ptr<const Problem> problemNotKept(const std::string& program);
inline bool isNotKept(const Problem& problem) {
    return problem.lacksMatrix && problem.system->rhs.empty();
}

/// Whether a recorded solve has ended, and not well.
bool hasFailed(const StudySystem& system);
/// Of a recording's systems, the one to look at first: a failure that was kept, or else the last that was kept.
std::size_t mostTellingSolve(const Study& study);

} // namespace residua
