#include "kernels/exec/host_pages.hpp"

#include "kernels/exec/loops_host.hpp"

#include <sys/mman.h>
#include <unistd.h>

namespace residua {
namespace {

constexpr std::int64_t hugePage = 2 << 20;

std::size_t pageBytes() {
    static const auto bytes = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    return bytes;
}

} // namespace

void preferHugePages(const void* memory, std::size_t bytes) {
    // From the start of its first page. Advice on a part of a mapping splits it, and realloc() must then copy.
    const std::size_t lead = reinterpret_cast<std::uintptr_t>(memory) % pageBytes();
    if (bytes >= 2 * hugePage)
        madvise(static_cast<char*>(const_cast<void*>(memory)) - lead, lead + bytes, MADV_HUGEPAGE);
}

void touchPages(void* memory, std::size_t bytes) {
    const auto size = static_cast<std::int64_t>(bytes), step = static_cast<std::int64_t>(pageBytes());
    if (size < 2 * hugePage)
        return;
    // Two threads that fault on one huge page would both clear it.
    const auto lead = static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(memory) % hugePage);
    host::forChunks(divideUp(lead + size, hugePage), size, [&](std::int64_t chunk) {
        const std::int64_t begin = chunk * hugePage - lead;
        for (auto k = std::max<std::int64_t>(begin, 0); k < std::min(size, begin + hugePage); k += step)
            static_cast<char*>(memory)[k] = 0;
    });
}

void releasePages(const void* memory, std::size_t bytes) {
    const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(memory) % pageBytes();
    if (bytes >= skipped + pageBytes())
        madvise(static_cast<char*>(const_cast<void*>(memory)) + skipped, (bytes - skipped) / pageBytes() * pageBytes(),
                MADV_DONTNEED);
}

} // namespace residua
