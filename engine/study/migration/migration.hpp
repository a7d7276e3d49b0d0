#pragma once

// Opens the studies of release 0.1.0, which are those of format version 1. They hold their files and not their problem,
// so that is made again by the rules of that release. Those are all in this folder.

#include "engine/study/container.hpp"
#include "engine/study/study_file.hpp"

namespace residua::migration {

/// As readStudy(), for a container whose heading has been checked.
OpenedStudy readFirstVersion(saved::Container& container, const std::string& path, const ReadOptions& options,
                             TaskControl& control);

} // namespace residua::migration
