#include "engine/io/reader_program.hpp"

#include "engine/io/file_bytes.hpp"
#include "engine/io/formats.hpp"
#include "kernels/exec/backend.hpp"

#include <fmt/format.h>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <climits>
#include <csignal>
#include <fstream>
#include <system_error>

namespace residua {
namespace {

/// A named copy of content that has no file of its own.
class TemporaryFile {
public:
    explicit TemporaryFile(const Source& source) {
        // /tmp comes last, since many systems keep it in memory.
        for (const char* folder : std::initializer_list<const char*>{std::getenv("TMPDIR"), "/var/tmp", "/tmp"}) {
            if (folder == nullptr || *folder == '\0')
                continue;
            path_ = std::string(folder) + "/residua-XXXXXX";
            const Descriptor file(mkostemp(path_.data(), O_CLOEXEC));
            if (file.number() < 0)
                continue;
            if ((std::ofstream(path_, std::ios::binary) << source.bytes).flush())
                return;
            unlink(path_.c_str());
        }
        source.fail(fmt::format("cannot be unpacked to {}", path_));
    }
    ~TemporaryFile() { unlink(path_.c_str()); }
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;

    const std::string& path() const { return path_; }

private:
    std::string path_;
};

/// The reader lies beside the running program.
std::string readerPath() {
    std::string own(PATH_MAX, '\0');
    own.resize(std::max<ssize_t>(readlink("/proc/self/exe", own.data(), own.size()), 0));
    return own.substr(0, own.size() - baseName(own).size()) + "residua-vtk-reader";
}

/// Runs the reader and returns its records.
SharedBytes runReader(const Source& source, const std::string& mode, std::string_view title,
                      std::vector<std::string> words) {
    if (!hasVtkReaders())
        source.fail(
            fmt::format("{} files need VTK, which this build of Residua is without; {}", title,
                        title.starts_with("MATLAB") ? "save the file with -v7" : "convert the mesh to Gmsh's format"));
    std::optional<TemporaryFile> copy;
    if (!source.isOnDisk)
        copy.emplace(source);
    const std::string program = readerPath();
    words.insert(words.begin(), {program, mode, copy ? copy->path() : source.name, std::to_string(freeHostBytes())});
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    const Descriptor output(ends[0]);
    pid_t child = 0;
    {
        const Descriptor writingEnd(ends[1]);
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, writingEnd.number(), vtk::recordDescriptor);
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
        const int error = posix_spawn(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
        posix_spawn_file_actions_destroy(&actions);
        if (error != 0)
            source.fail(fmt::format("cannot run {}: {}", program, std::generic_category().message(error)));
    }
    const auto reap = [](const pid_t* process) {
        kill(*process, SIGKILL);
        while (waitpid(*process, nullptr, 0) < 0 && errno == EINTR) {
        }
    };
    const std::unique_ptr<const pid_t, decltype(reap)> owner(&child, reap);
    return readToEnd(output, source.control);
}

} // namespace

ReaderRecords::ReaderRecords(const Source& source, const std::string& mode, std::string_view title,
                             std::vector<std::string> names)
    : title_(title), content_(runReader(source, mode, title, std::move(names))),
      stream_(source.derived(source.name, *content_)), in_(stream_) {
    in_.startBinary(std::endian::native);
}

vtk::Record ReaderRecords::next() {
    if (in_.rest().empty())
        stream_.fail(fmt::format(
            "the {} reader could not finish: the file is damaged, or too large for the free memory", title_));
    const auto record = in_.binary<vtk::Record>("a record");
    if (record == vtk::Record::failure)
        stream_.failQuoting(text());
    return record;
}

} // namespace residua
