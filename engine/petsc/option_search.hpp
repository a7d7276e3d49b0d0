#pragma once

// "Find better options": settings that suit a system are tried in PETSc itself, just as they would be pasted.

#include "engine/study/study.hpp"
#include "kernels/base/task_control.hpp"

#include <functional>

namespace residua::petsc {

constexpr double usualSearchSeconds = 120;

struct Trial {
    std::shared_ptr<const Run> run;
    std::string line;   ///< its options with the user's prefix, quoted for a shell
    std::string advice; ///< in sentences, what a program must do beside them

    bool isRight() const { return isSuccess(run->outcome.verdict); }
    double seconds() const { return run->setupSeconds + run->solveSeconds; }
};
/// Those with a right answer come first, by their time.
using Ranking = std::vector<Trial>;

struct SearchRequest {
    RunRequest common; ///< its settings and its PetscRequest hold for each trial
    std::string prefix = {};
    double seconds = usualSearchSeconds;
    std::function<void(const Ranking&)> publish = {}; ///< after each trial
};

/// With the tolerance and the prefix of the system's recorded solve, if it has one.
SearchRequest searchFor(const StudySystem& system, RunRequest common, bool keepsTolerance);

/// Cancelling gives the ranking so far. Throws Unavailable or InputError if nothing can be tried.
Ranking findOptions(const Problem& problem, const SearchRequest& request, TaskControl& control);

} // namespace residua::petsc
