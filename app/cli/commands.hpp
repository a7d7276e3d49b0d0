#pragma once

#include "app/cli/command.hpp"

namespace residua::cli {

/// The subcommands, bound to the options that their flags fill.
std::vector<Command> commands(CommonOptions& options);

/// What `residua [INPUT]` does with no subcommand.
Command windowCommand(CommonOptions& options);

} // namespace residua::cli
