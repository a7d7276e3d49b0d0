#include "kernels/exec/host_memory.hpp"

#include "kernels/exec/backend.hpp"
#include "kernels/exec/control_groups.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <limits>

namespace residua {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max(), kibibyte = 1024;

/// What one version of control groups calls things.
struct Hierarchy {
    const char *limit, *usage, *statisticsPrefix;
};
constexpr Hierarchy version1{"memory.limit_in_bytes", "memory.usage_in_bytes", "total_"};
constexpr Hierarchy version2{"memory.max", "memory.current", ""};

std::size_t roomIn(const fs::path& group, const Hierarchy& names) {
    const auto limit = numberIn(group / names.limit);
    if (!limit)
        return unlimited;
    std::size_t used = numberIn(group / names.usage).value_or(0);
    for (const std::string cache : {"active_file", "inactive_file"}) // the kernel gives these up before it kills
        used -= std::min(used, numberIn(group / "memory.stat", names.statisticsPrefix + cache).value_or(0));
    return *limit - std::min(*limit, used);
}

} // namespace

std::size_t freeBytesUnder(const std::string& root) {
    const fs::path top = root;
    const auto available = numberIn(top / "proc/meminfo", "MemAvailable:");
    std::size_t room = available ? *available * kibibyte : unlimited;
    for (const auto& [folder, version] : controlGroups(top, "memory"))
        room = std::min(room, roomIn(folder, version == 1 ? version1 : version2));
    return room;
}

std::size_t freeHostBytes() {
    const std::size_t room = freeBytesUnder("/");
    rlimit addresses{};
    if (getrlimit(RLIMIT_AS, &addresses) != 0 || addresses.rlim_cur == RLIM_INFINITY)
        return room;
    const std::size_t mapped = numberIn("/proc/self/status", "VmSize:").value_or(0) * kibibyte;
    return std::min(room, addresses.rlim_cur - std::min(addresses.rlim_cur, mapped));
}

} // namespace residua
