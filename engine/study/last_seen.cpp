#include "engine/study/last_seen.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>

namespace residua {
namespace {

namespace fs = std::filesystem;

/// A symbolic link to the file, named after its content. Empty if the user has no state folder.
fs::path recordOf(const SourceFile& file) {
    const char *state = std::getenv("XDG_STATE_HOME"), *home = std::getenv("HOME");
    const fs::path folder = state != nullptr && *state == '/' ? fs::path(state)
                            : home != nullptr                 ? fs::path(home) / ".local/state"
                                                              : fs::path();
    return folder.is_absolute() ? folder / "residua/last-seen" / fmt::format("{}-{:08x}", file.size, file.checksum)
                                : fs::path();
}

} // namespace

void rememberPlace(const SourceFile& file) {
    const fs::path record = recordOf(file);
    std::error_code ignored;
    fs::create_directories(record.parent_path(), ignored);
    fs::permissions(record.parent_path(), fs::perms::owner_all, ignored);
    fs::remove(record, ignored);
    fs::create_symlink(file.location, record, ignored);
}

std::string lastPlaceOf(const SourceFile& file) {
    std::error_code absent;
    return fs::read_symlink(recordOf(file), absent);
}

} // namespace residua
