#pragma once

#include "app/cli/analyses.hpp"
#include "app/cli/command.hpp"
#include "engine/run/run.hpp"

namespace residua::cli {

/// Loads the input, races the requests on each of its systems, prints the results and writes the outputs. With no
/// requests it repeats those of a saved study.
ExitCode solve(const CommonOptions& options, const std::vector<RunRequest>& requests,
               const std::string& systemPath = "", bool spectrum = false, const Analyses& analyses = {});

} // namespace residua::cli
