#pragma once

// The large files that studies link to. Where one was last seen on this machine is the user's own business, so that is
// kept in their state folder and not in the study.

#include "engine/study/study_file.hpp"

namespace residua {

/// The way from the folder of the study file to `location`, which is no absolute path.
std::string linkTo(const std::string& location, const std::string& study);
/// Notes the file's location. If that cannot be written, the file is only harder to find.
void rememberPlace(const SourceFile& file);

/// Where a linked file is now. Its name may have changed; its content may not. Throws LostInput or Cancelled.
std::string findLinked(const SourceFile& file, const std::string& link, const std::string& study,
                       const ReadOptions& options, TaskControl& control);
/// Reads a file that has been found, under the name that it had. Throws what loadInput() does.
std::shared_ptr<const Input> loadLinked(const std::string& source, const SourceFile& file, const LoadOptions& options,
                                        TaskControl& control);

} // namespace residua
