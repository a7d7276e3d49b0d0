#include "engine/report/output_file.hpp"

#include "engine/base/input_error.hpp"
#include "engine/io/file_bytes.hpp"
#include "engine/report/cancellable_file.hpp"
#include "engine/study/origin.hpp"

#include <fcntl.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cstring>
#include <fstream>
#include <map>
#include <optional>

namespace residua {
namespace {

namespace fs = std::filesystem;

/// A link is written through, not replaced, also one to a file that is not there yet.
fs::path targetOf(const std::string& path, int links = MAXSYMLINKS) {
    std::error_code unresolved, absent;
    const fs::path target = fs::weakly_canonical(fs::absolute(path), unresolved);
    if (unresolved) // as by links that go round in a circle
        return path;
    return fs::is_symlink(target, absent) && !fs::exists(target, absent) && links > 0
               ? targetOf(target.parent_path() / fs::read_symlink(target), links - 1)
               : target;
}

[[noreturn]] void failToWrite(const std::string& path) {
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)
        throw DiskFull(path + ": the disk is full");
    throw InputError(path, std::string("cannot be written: ") + std::strerror(errno));
}

std::string draftName() {
    static std::atomic<int> drafts = 0;
    return ".residua-" + std::to_string(getpid()) + "-" + std::to_string(++drafts);
}

/// Beside the target, because only a rename within one file system is atomic.
fs::path draftFor(const std::string& path) {
    return targetOf(path).parent_path() / (draftName() + fs::path(path).extension().string());
}

/// Tells a file or a folder from all others, whatever leads to it. Nothing if it is not there.
using Identity = std::pair<dev_t, ino_t>;
std::optional<Identity> identityOf(const fs::path& path) {
    struct stat facts{};
    return stat(path.c_str(), &facts) == 0 ? std::optional(Identity{facts.st_dev, facts.st_ino}) : std::nullopt;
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
    if (access(target.c_str(), W_OK) != 0 && errno != ENOENT)
        failToWrite(path);
    // Only trying tells: permissions say nothing of /proc, of quotas or of a server's own rules.
    const fs::path trial = draftFor(path);
    if (Descriptor(open(trial.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR)).number() < 0)
        failToWrite(path);
    fs::remove(trial, absent);
}

void checkWritableFrom(const Study& study, const std::string& path) {
    checkWritable(path, filesRead(study));
    if (isSavedInput(study, path))
        throw InputError(path, "this is an input of the study, or a copy of one, and will not be overwritten");
}

void checkDistinct(std::span<const std::string> paths) {
    if (paths.size() < 2)
        return;
    // Only the file system knows which names are one to it, so those of new files are tried out in an empty folder.
    std::map<std::optional<Identity>, DraftFolder> trials;
    std::map<std::optional<Identity>, std::string> owners;
    for (const std::string& path : paths) {
        fs::path file = targetOf(path);
        if (!identityOf(file)) {
            const fs::path folder = file.parent_path();
            file = trials.try_emplace(identityOf(folder), folder).first->second.path() / file.filename();
            if (Descriptor(open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR)).number() < 0)
                failToWrite(path);
        }
        if (const auto [owner, isNew] = owners.emplace(identityOf(file), path); !isNew)
            throw InputError(path, "two outputs would be written to this one file" +
                                       (owner->second == path ? "" : ", the other as " + owner->second));
    }
}

DraftFolder::DraftFolder(const fs::path& parent) : path_(parent / draftName()) {
    // One that an earlier process of the same number left behind may hold the only whole copy of a series.
    while (mkdir(path_.c_str(), ACCESSPERMS) != 0) {
        if (errno != EEXIST)
            failToWrite(parent);
        path_ = parent / draftName();
    }
}

DraftFolder::~DraftFolder() {
    std::error_code ignored;
    if (!kept_)
        fs::remove_all(path_, ignored);
}

void replaceFile(const std::string& path, const std::function<void(const std::string& draft)>& write) {
    checkWritable(path, {});
    const fs::path target = targetOf(path), draft = draftFor(path);
    std::error_code ignored;
    try {
        write(draft);
        // Or a power cut could leave the new name on a file with no content.
        if (const Descriptor file(open(draft.c_str(), O_RDONLY | O_CLOEXEC)); fsync(file.number()) != 0)
            failToWrite(path);
        if (const fs::file_status earlier = fs::status(target, ignored); fs::exists(earlier))
            fs::permissions(draft, earlier.permissions(), ignored);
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
    CancellableFile file(path);
    file.imbue(std::locale::classic());
    if (file) {
        write(file);
        file.close();
    }
    if (!file)
        failToWrite(path);
}

void replaceByCopy(const std::string& path, const std::string& original) {
    replaceFile(path, [&](const std::string& draft) {
        if (link(original.c_str(), draft.c_str()) != 0)
            writeStream(draft, [&](std::ostream& out) { out << std::ifstream(original, std::ios::binary).rdbuf(); });
    });
}

void replaceByStream(const std::string& path, const std::function<void(std::ostream&)>& write) {
    replaceFile(path, [&](const std::string& draft) { writeStream(draft, write); });
}

} // namespace residua
