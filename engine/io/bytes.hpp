#pragma once

#include "kernels/base/task_control.hpp"

#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace residua {

/// Closes a file descriptor when it goes away.
class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {}
    ~Descriptor();
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;

    int number() const { return number_; }

private:
    int number_;
};

/// Content that never changes: in memory, or mapped from a file, so that what has been read need not stay in memory.
class Bytes {
public:
    explicit Bytes(std::string held) : held_(std::move(held)) {}
    /// Maps the first `size` bytes, which must be more than none. Throws std::system_error.
    Bytes(const Descriptor& file, std::size_t size);
    ~Bytes();
    Bytes(const Bytes&) = delete;
    Bytes& operator=(const Bytes&) = delete;

    std::string_view view() const { return isMapped() ? mapped_ : held_; }
    bool isMapped() const { return !mapped_.empty(); }
    /// Visits it all, and lets each block leave memory afterwards. Throws Cancelled.
    void forEachBlock(TaskControl& control, const std::function<void(std::string_view)>& visit) const;

private:
    std::string held_;
    std::string_view mapped_;
};
using SharedBytes = std::shared_ptr<const Bytes>;

/// Collects content that arrives in blocks. Much of it goes to a temporary file with no name, because a matrix's text
/// takes several times the memory that the matrix does. With no room on disk, it stays in memory.
class Spool {
public:
    /// Throws OutOfMemory once the content would not fit in memory, wherever it is kept.
    void append(std::string_view block);
    std::size_t size() const { return written_ + waiting_.size(); }
    SharedBytes finish() &&;

private:
    void writeWaiting();
    void returnToMemory();

    std::string waiting_;
    std::optional<Descriptor> file_;
    std::size_t written_ = 0;
    bool staysInMemory_ = false;
};

/// Makes a new file in the first of $TMPDIR, /var/tmp and /tmp that allows it, and sets `path`. Negative if none does.
int openTemporaryFile(std::string& path);
/// False if not all of it could be written.
bool writeAll(const Descriptor& file, std::string_view bytes);

} // namespace residua
