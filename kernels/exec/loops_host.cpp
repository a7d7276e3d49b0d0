#include "kernels/exec/loops_host.hpp"

#include "kernels/exec/pool_host.hpp"

namespace residua::host {

Sharing sharingFor(std::int64_t work) {
    constexpr std::int64_t worthThreads = 1 << 16, shareWorthHelping = 1 << 17;
    const int threads = hostThreads();
    if (threads == 1 || work < worthThreads)
        return Sharing::none;
    return work < shareWorthHelping * threads ? Sharing::equal : Sharing::helping;
}

void forChunks(std::int64_t chunks, std::int64_t work, const std::function<void(std::int64_t)>& body) {
    shareOut(chunks, sharingFor(work), body);
}

} // namespace residua::host
