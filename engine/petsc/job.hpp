#pragma once

// The driver's inputs and its command line, for a run from here and for a batch script alike.

#include "engine/petsc/large_system.hpp"

#include <filesystem>

namespace residua::petsc {

/// Writes a problem's system into a folder, unless the ranks read or make it themselves. Throws InputError or DiskFull.
SystemArguments writeSystem(const Problem& problem, const std::filesystem::path& folder);

/// A request's tolerance, or a looser -ksp_rtol among the options. Throws InputError.
double toleranceOf(const RunRequest& request, const std::string& options);

/// All that follows the driver's name. Its recording will be STEM.recording. Throws InputError.
std::vector<std::string> driverArguments(const RunRequest& request, const std::string& options,
                                         const SystemArguments& system, const std::string& stem, bool takesFrames);

/// The user's launcher or else the usual one, with the number of ranks unless it has that. Throws InputError.
std::vector<std::string> launcherFor(const PetscRequest& request, std::vector<std::string> usual);

} // namespace residua::petsc
