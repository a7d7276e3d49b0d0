#include "kernels/exec/control_groups.hpp"

#include <fmt/format.h>

#include <fstream>
#include <limits>

namespace residua {

namespace fs = std::filesystem;

std::vector<ControlGroup> controlGroups(const fs::path& root, std::string_view controller) {
    std::vector<ControlGroup> groups;
    std::ifstream memberships(root / "proc/self/cgroup");
    for (std::string number, controllers, path; std::getline(memberships, number, ':') &&
                                                std::getline(memberships, controllers, ':') &&
                                                std::getline(memberships, path);) {
        const int version = controllers.empty() ? 2 : 1;
        if (version == 1 && fmt::format(",{},", controllers).find(fmt::format(",{},", controller)) == std::string::npos)
            continue;
        // A container sees its own group at the top, whatever its path.
        fs::path folder = root / "sys/fs/cgroup" / (version == 1 ? controller : "");
        groups.push_back({folder, version});
        for (const fs::path& part : fs::path(path).relative_path())
            groups.push_back({folder /= part, version});
    }
    return groups;
}

std::optional<std::size_t> numberIn(const fs::path& path, std::string_view key) {
    std::ifstream file(path);
    for (std::string word; !key.empty() && file >> word && word != key;)
        file.ignore(std::numeric_limits<int>::max(), '\n');
    std::size_t number = 0;
    return file >> number ? std::optional(number) : std::nullopt;
}

} // namespace residua
