#pragma once

#include "engine/run/outcome.hpp"

namespace residua::recording {

/// Why the driver for PETSc did not end well, from the files that DrivenSolve describes. Nothing if it did.
std::optional<Outcome> faultOf(const std::string& stem, std::optional<int> exitCode, bool hasBegun, bool hasResult);

/// The last megabyte of a file, or nothing if there is none.
std::string tailOf(const std::string& path);
/// The gist of what a program has printed, as one line.
std::string gistOf(std::string_view printed);
/// With only the last part of each absolute path, since a study may be sent to others.
std::string withoutFolders(std::string_view text);

} // namespace residua::recording
