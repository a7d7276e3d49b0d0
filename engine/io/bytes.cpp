#include "engine/io/bytes.hpp"

#include "engine/io/source.hpp"
#include "kernels/exec/host_pages.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <cstdlib>
#include <system_error>
#include <utility>

namespace residua {
namespace {

constexpr std::size_t blockBytes = 2 << 20;

int openNamelessFile() {
    std::string path;
    const int file = openTemporaryFile(path);
    if (file >= 0)
        unlink(path.c_str());
    return file;
}

} // namespace

Descriptor::~Descriptor() {
    if (number_ >= 0)
        close(number_);
}

Bytes::Bytes(const Descriptor& file, std::size_t size) {
    const void* address = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
    if (address == MAP_FAILED)
        throw std::system_error(errno, std::generic_category());
    mapped_ = {static_cast<const char*>(address), size};
}

Bytes::~Bytes() {
    if (isMapped())
        munmap(const_cast<char*>(mapped_.data()), mapped_.size());
}

void Bytes::forEachBlock(TaskControl& control, const std::function<void(std::string_view)>& visit) const {
    for (std::size_t at = 0; at < view().size(); at += blockBytes) {
        control.report("Reading", -1);
        const std::string_view block = view().substr(at, blockBytes);
        visit(block);
        if (isMapped())
            releasePages(block.data(), block.size());
    }
}

void Spool::append(std::string_view block) {
    if (const std::size_t after = size() + block.size(); std::bit_width(after) > std::bit_width(size()))
        requireMemory(2.0 * static_cast<double>(after));
    waiting_.append(block);
    if (!staysInMemory_ && waiting_.size() >= blockBytes)
        writeWaiting();
}

SharedBytes Spool::finish() && {
    if (file_)
        writeWaiting();
    try {
        return file_ ? std::make_shared<const Bytes>(*file_, written_)
                     : std::make_shared<const Bytes>(std::move(waiting_));
    } catch (const std::system_error&) {
        throw std::bad_alloc();
    }
}

void Spool::writeWaiting() {
    if (!file_)
        file_.emplace(openNamelessFile());
    if (!writeAll(*file_, waiting_)) {
        returnToMemory();
        return;
    }
    written_ += waiting_.size();
    waiting_.clear();
}

void Spool::returnToMemory() {
    requireMemory(static_cast<double>(size()));
    waiting_.reserve(2 * size()); // room that is never used takes no memory
    waiting_.insert(0, written_, '\0');
    for (std::size_t done = 0; done < written_;) {
        const ssize_t got = pread(file_->number(), waiting_.data() + done, written_ - done, static_cast<off_t>(done));
        if (got <= 0)
            throw std::system_error(errno, std::generic_category(), "cannot read a temporary file");
        done += got;
    }
    file_.reset();
    written_ = 0;
    staysInMemory_ = true;
}

int openTemporaryFile(std::string& path) {
    // /tmp comes last, since many systems keep it in memory.
    for (const char* folder : std::initializer_list<const char*>{std::getenv("TMPDIR"), "/var/tmp", "/tmp"}) {
        if (folder == nullptr || *folder == '\0')
            continue;
        path = std::string(folder) + "/residua-XXXXXX";
        if (const int file = mkostemp(path.data(), O_CLOEXEC); file >= 0)
            return file;
    }
    return -1;
}

bool writeAll(const Descriptor& file, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(file.number(), bytes.data(), bytes.size());
        if (written < 0)
            return false;
        bytes.remove_prefix(written);
    }
    return true;
}

} // namespace residua
