#pragma once

#include "app/cli/command.hpp"
#include "engine/run/run.hpp"

namespace residua::cli {

/// Loads the input, races the requests, prints the results and writes the outputs.
ExitCode solve(const CommonOptions& options, std::span<const RunRequest> requests, const std::string& systemPath = "");

} // namespace residua::cli
