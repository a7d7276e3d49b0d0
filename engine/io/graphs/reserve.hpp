#pragma once

#include "engine/io/source.hpp"
#include "kernels/exec/host_pages.hpp"

namespace residua {

/// Makes room for `size` items and as many again, up to `most`, in huge pages: faulting small ones in takes as long as
/// reading a file of numbers does. Throws OutOfMemory.
template <class Items>
void reserveAmply(Items& items, std::size_t size, std::size_t most = SIZE_MAX) {
    if (size <= items.capacity())
        return;
    Items larger;
    const std::size_t capacity = std::min(2 * size, most), bytes = capacity * sizeof(items[0]);
    requireMemory(static_cast<double>(bytes));
    larger.reserve(capacity);
    preferHugePages(larger.data(), bytes);
    larger.assign(items.begin(), items.end());
    items = std::move(larger);
}

} // namespace residua
