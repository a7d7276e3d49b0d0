#pragma once

// A choice of method, written for another program to run.

#include "engine/io/load.hpp"
#include "engine/model/problem.hpp"
#include "engine/run/run.hpp"

#include <array>

namespace residua {

struct Decomposition;

/// In the order of Precision.
constexpr std::array<std::string_view, 3> precisionNames{"double", "single", "mixed"};

/// A parameter's values, with a number rounded to so many digits.
SolverSpec::Values valueTexts(const SolverSpec& node, const SolverParameter& parameter, int digits);

/// The request for what a run really did: `auto`'s choice in place of `auto`.
RunRequest choiceOf(const Run& run);

/// The run that met its tolerance in the least time, or null. An imported one was timed elsewhere, if at all.
const Run* winnerOf(const Runs& runs);

// These are quoted for a POSIX shell.

std::string shellWord(std::string_view word);
/// The input with all the flags of its reading and its set-up.
std::string problemArguments(const std::string& source, const LoadOptions& load, const ProblemSetup& setup);
/// The flags of `residua scc` that edit a graph so, and ask for its cut if it has one.
std::string editArguments(const Decomposition& split);
/// The flags that read the imported ones among the runs again, from files in the present folder.
std::string curveArguments(const Runs& runs);
/// A `residua solve` line that sets the problem up, by its problemArguments(), and makes the request again.
std::string residuaCommand(const std::string& problem, const RunRequest& request);
/// The lines that repeat all the runs: one for each group of them that shares the settings of the run.
std::vector<std::string> residuaCommands(const std::string& problem, const Runs& runs);

struct PetscOptions {
    std::string options;
    std::string differences; ///< in sentences: where PETSc will do otherwise
};

/// The options that bring PETSc's KSP nearest to what a run did, on one rank or on several.
PetscOptions petscOptions(const Problem& problem, const Run& run, bool isParallel = false);

/// Whether some rows, such as a penalty's, would hide the others from the unpreconditioned norm.
bool hasHeavyRows(const Problem& problem);
/// The tolerance, the limits, and the norm unless that is empty.
std::string petscStoppingRule(const SolveSettings& settings, std::string_view norm);
/// With a solver's prefix on the name of each option that takes it, quoted for a shell if need be.
std::string withPetscPrefix(std::string_view options, std::string_view prefix);

} // namespace residua
