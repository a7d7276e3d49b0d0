#pragma once

#include "app/cli/command.hpp"

namespace residua::cli {

// Each is bound to the options that its flags fill.
Command infoCommand(CommonOptions& options);
Command solveCommand(CommonOptions& options);
Command sccCommand(CommonOptions& options);
Command exportCommand(CommonOptions& options);
Command watchCommand(CommonOptions& options);
Command lessonsCommand(CommonOptions& options);
Command devicesCommand(CommonOptions& options);

/// What `residua [INPUT]` does with no subcommand.
Command windowCommand(CommonOptions& options);

} // namespace residua::cli
