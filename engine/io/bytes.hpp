#pragma once

#include "kernels/base/task_control.hpp"

#include <cstdlib>
#include <functional>
#include <memory>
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

/// Content that never changes: in memory, or mapped from a file.
class Bytes {
public:
    explicit Bytes(std::string held);
    /// Maps the first `size` bytes, which must be more than none. Throws std::system_error.
    Bytes(const Descriptor& file, std::size_t size);
    /// `owner` keeps `view` alive.
    Bytes(std::shared_ptr<const void> owner, std::string_view view) : owner_(std::move(owner)), view_(view) {}

    std::string_view view() const { return view_; }
    bool isMapped() const { return isMapped_; }
    /// Throws Cancelled.
    void forEachBlock(TaskControl& control, const std::function<void(std::string_view)>& visit) const;

private:
    std::shared_ptr<const void> owner_;
    std::string_view view_;
    bool isMapped_ = false;
};
using SharedBytes = std::shared_ptr<const Bytes>;

/// Collects content that arrives in blocks. It grows by realloc(), which moves a large array without copying it.
class Spool {
public:
    /// Throws OutOfMemory or std::bad_alloc once the content does not fit in memory.
    void append(std::string_view block);
    std::size_t size() const { return size_; }
    SharedBytes finish() &&;

private:
    std::unique_ptr<char, void (*)(void*)> bytes_{nullptr, std::free};
    std::size_t size_ = 0, capacity_ = 0;
};

} // namespace residua
