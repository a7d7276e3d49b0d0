#pragma once

#include <cstddef>
#include <string>

namespace residua {

/// What freeHostBytes() makes of the files /proc and /sys/fs/cgroup below `root`: the least of what the machine has
/// free and of what each control group around the process still allows.
std::size_t freeBytesUnder(const std::string& root);

} // namespace residua
