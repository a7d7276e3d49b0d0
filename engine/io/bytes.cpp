#include "engine/io/bytes.hpp"

#include "engine/io/source.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <system_error>
#include <tuple>

namespace residua {

Descriptor::~Descriptor() {
    if (number_ >= 0)
        close(number_);
}

Bytes::Bytes(std::string held) {
    const auto text = std::make_shared<const std::string>(std::move(held));
    owner_ = text;
    view_ = *text;
}

Bytes::Bytes(const Descriptor& file, std::size_t size) : isMapped_(true) {
    void* address = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
    if (address == MAP_FAILED)
        throw std::system_error(errno, std::generic_category());
    owner_.reset(address, [size](void* pages) { munmap(pages, size); });
    view_ = {static_cast<const char*>(address), size};
}

void Bytes::forEachBlock(TaskControl& control, const std::function<void(std::string_view)>& visit) const {
    constexpr std::size_t blockBytes = 2 << 20;
    for (std::size_t at = 0; at < view_.size(); at += blockBytes) {
        control.report("Reading", -1);
        visit(view_.substr(at, blockBytes));
    }
}

void Spool::append(std::string_view block) {
    if (const std::size_t capacity = std::bit_ceil(size_ + block.size()); capacity > capacity_) {
        requireMemory(static_cast<double>(capacity));
        void* grown = std::realloc(bytes_.get(), capacity);
        if (grown == nullptr)
            throw std::bad_alloc();
        std::ignore = bytes_.release();
        bytes_.reset(static_cast<char*>(grown));
        capacity_ = capacity;
    }
    std::ranges::copy(block, bytes_.get() + size_);
    size_ += block.size();
}

SharedBytes Spool::finish() && {
    const std::string_view view = size_ > 0 ? std::string_view(bytes_.get(), size_) : "";
    return std::make_shared<const Bytes>(std::move(bytes_), view);
}

} // namespace residua
