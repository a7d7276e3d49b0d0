#pragma once

// The flags and the help that come from the schema of solvers.

#include "app/cli/command.hpp"
#include "engine/run/run.hpp"

#include <span>

namespace residua::cli {

/// --omega, --restart and the like. They fill `given`, which is `auto` and so takes them all.
std::vector<Flag> parameterFlags(SolverSpec& given);

/// Throws InputError for a choice that none of the requests has, and mentions any other flag that none takes.
void checkFlagsApply(const SolverSpec& given, std::span<const RunRequest> requests);

/// Each method and preconditioner with its parameters and slots.
std::string describeSolvers();

} // namespace residua::cli
