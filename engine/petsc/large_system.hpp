#pragma once

// Systems that only PETSc's ranks hold.

#include "engine/io/load.hpp"
#include "engine/study/study.hpp"

namespace residua::petsc {

/// The ranks read or make a system themselves if it is large, or always, or never.
enum class Distribution { ifLarge, always, never };

/// A study whose problem has a Thinning in place of the system; or nothing, if the system is to be read here. It reads
/// only a file's ends. Throws InputError if the ranks must read what they cannot.
std::optional<Study> distributedStudy(const std::string& source, const LoadOptions& load, const ProblemSetup& setup,
                                      Distribution distribution);

/// What the driver needs to have a system.
struct SystemArguments {
    std::vector<std::string> words;
    std::vector<std::pair<std::string, std::string>> files; ///< an option and its path
};
/// Of a problem with a Thinning. Throws InputError if it came out of a study, and is not built in.
SystemArguments distributedArguments(const Problem& problem);

} // namespace residua::petsc
