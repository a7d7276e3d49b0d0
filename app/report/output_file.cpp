#include "app/report/output_file.hpp"

#include "engine/model/input_error.hpp"

#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>

namespace residua {
namespace {

namespace fs = std::filesystem;

/// A link is written through, not replaced.
fs::path targetOf(const std::string& path) {
    std::error_code unresolved;
    const fs::path target = fs::weakly_canonical(fs::absolute(path), unresolved);
    return unresolved ? fs::path(path) : target;
}

} // namespace

void checkWritable(const std::string& path, std::span<const std::string> inputs) {
    const fs::path target = targetOf(path);
    std::error_code absent;
    for (const std::string& input : inputs)
        if (fs::equivalent(target, input, absent))
            throw InputError(path, "this is an input, and will not be overwritten");
    if (!fs::is_directory(target.parent_path(), absent))
        throw InputError(path, "its folder does not exist");
    const bool exists = fs::exists(target, absent);
    if (exists && !fs::is_regular_file(target, absent))
        throw InputError(path, "this is not a plain file");
    if (access(target.parent_path().c_str(), W_OK) != 0 || (exists && access(target.c_str(), W_OK) != 0))
        throw InputError(path, std::string("cannot be written: ") + std::strerror(errno));
}

void replaceFile(const std::string& path, const std::function<void(const std::string& draft)>& write) {
    checkWritable(path, {});
    const fs::path target = targetOf(path);
    const fs::path draft =
        target.parent_path() / (".residua-" + std::to_string(getpid()) + fs::path(path).extension().string());
    std::error_code ignored;
    try {
        write(draft);
        fs::rename(draft, target);
    } catch (const DiskFull&) {
        fs::remove(draft, ignored);
        throw DiskFull(path + ": the disk is full");
    } catch (...) {
        fs::remove(draft, ignored);
        throw;
    }
}

void writeStream(const std::string& path, const std::function<void(std::ostream&)>& write) {
    std::ofstream file(path, std::ios::binary);
    file.imbue(std::locale::classic());
    if (file) {
        write(file);
        file.close();
    }
    if (file)
        return;
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)
        throw DiskFull(path + ": the disk is full");
    throw InputError(path, std::string("cannot be written: ") + std::strerror(errno));
}

} // namespace residua
