#include "engine/study/linked_files.hpp"

#include "engine/base/text.hpp"
#include "engine/io/file_bytes.hpp"

#include <fmt/format.h>

#include <algorithm>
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

/// Of a file of that size and checksum; empty if none has been seen.
std::string lastPlaceOf(const SourceFile& file) {
    std::error_code absent;
    return fs::read_symlink(recordOf(file), absent);
}

fs::path realFolderOf(const std::string& path) {
    return fs::weakly_canonical(fs::absolute(path)).parent_path();
}

/// Gives the readers this one file, whatever they ask for.
class LinkedFile final : public FileSupply {
public:
    LinkedFile(const SourceFile& file, const LoadOptions& options) : file_(file), options_(options) {}

    SharedBytes contentOf(const std::string& /*path*/, TaskControl& control) override {
        return FileBytes(file_.location, control).content();
    }
    const LoadOptions& inputOptions() const override { return options_; }

private:
    const SourceFile& file_;
    const LoadOptions& options_;
};

} // namespace

void rememberPlace(const SourceFile& file) {
    const fs::path record = recordOf(file);
    std::error_code ignored;
    fs::create_directories(record.parent_path(), ignored);
    fs::permissions(record.parent_path(), fs::perms::owner_all, ignored);
    fs::remove(record, ignored);
    fs::create_symlink(file.location, record, ignored);
}

/// A way through the root would spell the absolute path out, so the name alone stands for it.
std::string linkTo(const std::string& location, const std::string& study) {
    const fs::path file = fs::weakly_canonical(location), folder = realFolderOf(study);
    const auto [parted, unused] = std::ranges::mismatch(file, folder);
    return std::distance(file.begin(), parted) > 1 ? file.lexically_relative(folder) : file.filename();
}

std::string findLinked(const SourceFile& file, const std::string& link, const std::string& study,
                       const ReadOptions& options, TaskControl& control) {
    const fs::path expected = (realFolderOf(study) / link).lexically_normal(), name = expected.filename();
    std::vector<fs::path> candidates{expected, realFolderOf(study) / name, file.location, lastPlaceOf(file)};
    for (const std::string& place : options.located)
        candidates.insert(candidates.end(), {fs::path(place) / name, fs::path(place)});

    std::string changed;
    for (const fs::path& candidate : candidates) {
        std::error_code absent;
        if (!fs::is_regular_file(candidate, absent))
            continue;
        if (isCopyOf(file, candidate, control))
            return fs::absolute(candidate);
        if (changed.empty() || candidate.filename() == name)
            changed = candidate;
    }
    const std::string what = fmt::format("its input {} ({})", validUtf8(name.string()), formatBytes(file.size));
    throw LostInput(study, changed.empty()
                               ? fmt::format("{} is missing from {}", what, validUtf8(expected.parent_path().string()))
                               : fmt::format("{} has changed: {} is not the file that it was saved with", what,
                                             validUtf8(changed)));
}

std::shared_ptr<const Input> loadLinked(const std::string& source, const SourceFile& file, const LoadOptions& options,
                                        TaskControl& control) {
    LinkedFile supply(file, options);
    // A bare name that is not on the disk could be taken for a built-in problem's.
    Input input = *loadInput(fs::path(".") / source, options, control);
    input.source = source;
    return std::make_shared<const Input>(std::move(input));
}

} // namespace residua
