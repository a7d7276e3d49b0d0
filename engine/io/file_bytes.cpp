#include "engine/io/file_bytes.hpp"

#include "engine/base/input_error.hpp"
#include "engine/model/input.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <memory>
#include <system_error>
#include <utility>

namespace residua {
namespace {

thread_local FileSupply* currentSupply = nullptr;

[[noreturn]] void failToOpen(const std::string& path) {
    throw InputError(path,
                     errno == ENOENT ? "no such file" : "cannot be read: " + std::generic_category().message(errno));
}

} // namespace

FileSupply::FileSupply() {
    currentSupply = this;
}

FileSupply::~FileSupply() {
    currentSupply = nullptr;
}

FileSupply* FileSupply::current() {
    return currentSupply;
}

Input FileSupply::inputOf(const std::string& /*name*/, const std::function<Input()>& read) {
    return read();
}

Input FileSupply::interpret(const Source& source, Input (*read)(const Source&)) {
    return read(source);
}

FileBytes::FileBytes(const std::string& path, TaskControl& control) {
    if (FileSupply* supply = std::exchange(currentSupply, nullptr)) {
        const std::unique_ptr<FileSupply, void (*)(FileSupply*)> restore(supply,
                                                                         [](FileSupply* it) { currentSupply = it; });
        content_ = supply->contentOf(path, control);
        if (content_)
            return;
    }
    // Opening a pipe would otherwise wait for its writer, out of the TaskControl's reach.
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat status{};
    if (file.number() < 0 || fstat(file.number(), &status) != 0)
        failToOpen(path);
    if (S_ISFIFO(status.st_mode)) {
        content_ = readToEnd(file, control);
    } else if (!S_ISREG(status.st_mode)) {
        throw InputError(path, S_ISDIR(status.st_mode) ? "this is a folder, not a file" : "this is not a file");
    } else if (status.st_size == 0) {
        content_ = std::make_shared<const Bytes>("");
    } else {
        try {
            content_ = std::make_shared<const Bytes>(file, static_cast<std::size_t>(status.st_size));
        } catch (const std::system_error& error) {
            throw InputError(path, "cannot be read: " + error.code().message());
        }
        isOnDisk_ = true;
    }
}

SharedBytes readToEnd(const Descriptor& descriptor, TaskControl& control) {
    constexpr int patienceMilliseconds = 50;
    Spool bytes;
    std::string block(1 << 16, '\0');
    while (true) {
        control.report("Reading", -1);
        pollfd waiting{descriptor.number(), POLLIN, 0};
        if (poll(&waiting, 1, patienceMilliseconds) <= 0)
            continue;
        const ssize_t got = read(descriptor.number(), block.data(), block.size());
        if (got == 0)
            return std::move(bytes).finish();
        if (got > 0)
            bytes.append({block.data(), static_cast<std::size_t>(got)});
        else if (errno != EINTR && errno != EAGAIN)
            throw InputError("Reading failed: " + std::generic_category().message(errno));
    }
}

} // namespace residua
