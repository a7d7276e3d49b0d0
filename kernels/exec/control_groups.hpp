#pragma once

// Linux's control groups, by which a container or a batch system limits a process.

#include <filesystem>
#include <optional>
#include <vector>

namespace residua {

struct ControlGroup {
    std::filesystem::path folder;
    int version; ///< 1 or 2, which name their files differently
};

/// The groups around this process that may hold limits of a controller, such as "cpu", by the files /proc and
/// /sys/fs/cgroup below `root`.
std::vector<ControlGroup> controlGroups(const std::filesystem::path& root, std::string_view controller);

/// The number after `key` at the start of a line; with no key, the one that the file starts with.
std::optional<std::size_t> numberIn(const std::filesystem::path& path, std::string_view key = {});

} // namespace residua
