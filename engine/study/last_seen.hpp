#pragma once

// Where the files that studies link to were last seen on this machine. That is the user's own business, so it is kept
// in their state folder and not in the study.

#include "engine/study/origin.hpp"

namespace residua {

/// Notes the file's location. If that cannot be written, the file is only harder to find.
void rememberPlace(const SourceFile& file);
/// Of a file of that size and checksum; empty if none has been seen.
std::string lastPlaceOf(const SourceFile& file);

} // namespace residua
