#pragma once

#include <cstddef>
#include <string>

namespace residua {

/// The least of the machine's free memory and of what each control group around the process still allows, read from
/// /proc and /sys/fs/cgroup below `root`. freeHostBytes() uses it.
std::size_t freeBytesUnder(const std::string& root);

} // namespace residua
