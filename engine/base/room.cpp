#include "engine/base/room.hpp"

#include "engine/base/input_error.hpp"
#include "kernels/base/portable.hpp"
#include "kernels/exec/backend.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace residua {

void requireRoom(double indexedItems, double bytes) {
    constexpr double mostBytes = 0x1p63;
    const auto needed = static_cast<std::size_t>(std::min(bytes, mostBytes));
    if (indexedItems > std::numeric_limits<Index>::max())
        throw InputError(fmt::format("This problem has {}{:.3g} entries or edges and would take {}{}; the limit is "
                                     "2,147,483,647 entries or edges.",
                                     indexedItems < mostBytes ? "" : "more than ", std::min(indexedItems, mostBytes),
                                     bytes < mostBytes ? "" : "more than ", formatBytes(needed)));
    if (const std::size_t available = freeHostBytes(); needed > available)
        throw OutOfMemory(Device::cpu(), needed, available);
}

} // namespace residua
