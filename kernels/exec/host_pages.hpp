#pragma once

// Large host arrays. Fresh pages cost more than filling them does, so all cores fault them in.

#include "kernels/base/task_control.hpp"

#include <algorithm>
#include <memory>
#include <vector>

namespace residua {

void preferHugePages(const void* memory, std::size_t bytes);
/// Overwrites a byte in each page.
void touchPages(void* memory, std::size_t bytes);
/// Gives the whole pages of a range back to the system. Those of a mapped file come back when read; others turn zero.
void releasePages(const void* memory, std::size_t bytes);

/// Leaves new items as they are, for a vector that is about to be filled on all cores.
template <class T>
struct UnsetAllocator : std::allocator<T> {
    template <class... Arguments>
    void construct(T* place, Arguments&&... arguments) const {
        if constexpr (sizeof...(Arguments) > 0)
            std::construct_at(place, std::forward<Arguments>(arguments)...);
    }
};
template <class T>
using UnsetVector = std::vector<T, UnsetAllocator<T>>;

/// Appends new items until there are `size`. Throws Cancelled.
template <class T, class Allocator>
void growTo(std::vector<T, Allocator>& items, std::size_t size, TaskControl& control = TaskControl::none(),
            std::string_view stage = {}) {
    constexpr std::size_t portion = (64 << 20) / sizeof(T);
    if (size > items.capacity())
        items.reserve(std::max(size, 2 * items.size()));
    preferHugePages(items.data(), items.capacity() * sizeof(T));
    while (items.size() < size) {
        const std::size_t more = std::min(portion, size - items.size());
        touchPages(items.data() + items.size(), more * sizeof(T));
        items.resize(items.size() + more);
        control.report(stage, -1);
    }
}

/// Cuts an array short and frees the rest, without the copy that shrink_to_fit() makes.
template <class T>
void shrinkTo(std::vector<T>& items, std::size_t size) {
    const std::size_t spare = items.size() - size;
    items.resize(size);
    releasePages(items.data() + size, spare * sizeof(T));
}

} // namespace residua
