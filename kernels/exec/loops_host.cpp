#include "kernels/exec/loops_host.hpp"

#include "kernels/exec/first_failure.hpp"

#include <omp.h>

#include <atomic>

namespace residua::host {
namespace {

/// The chunks that are one thread's own, on cache lines that no other share has.
struct alignas(128) Share {
    std::atomic<std::int64_t> next;
    std::int64_t end = 0;
};

/// Each thread starts on the same share every time, which its cache may still hold, and then helps with the others.
/// Equal shares do not take equal time: rows differ in how they scatter, and cores in what else they run.
template <class Body>
void forChunksHelping(std::int64_t chunks, int threads, const Body& body) {
    constexpr std::int64_t helpingsInShare = 32;
    const std::int64_t helping = divideUp(chunks, helpingsInShare * threads);
    std::vector<Share> shares(threads);
    for (int thread = 0; thread < threads; ++thread) {
        shares[thread].next.store(chunks * thread / threads, std::memory_order_relaxed);
        shares[thread].end = chunks * (thread + 1) / threads;
    }
#pragma omp parallel num_threads(threads)
    for (int turn = 0, own = omp_get_thread_num(); turn < threads; ++turn) {
        Share& share = shares[(own + turn) % threads];
        while (share.next.load(std::memory_order_relaxed) < share.end) {
            const std::int64_t first = share.next.fetch_add(helping, std::memory_order_relaxed);
            for (std::int64_t chunk = first; chunk < std::min(share.end, first + helping); ++chunk)
                body(chunk);
        }
    }
}

} // namespace

Sharing sharingFor(std::int64_t work) {
    constexpr std::int64_t worthThreads = 1 << 16, shareWorthHelping = 1 << 17;
    const int threads = hostThreads();
    if (threads == 1 || work < worthThreads)
        return Sharing::none;
    return work < shareWorthHelping * threads ? Sharing::equal : Sharing::helping;
}

void forChunks(std::int64_t chunks, std::int64_t work, const std::function<void(std::int64_t)>& body) {
    // One team size for all loops: OpenMP ends and restarts threads whenever the size changes.
    const int threads = hostThreads();
    const Sharing sharing = sharingFor(work);
    if (sharing == Sharing::none || chunks == 1) {
        for (std::int64_t chunk = 0; chunk < chunks; ++chunk)
            body(chunk);
        return;
    }
    FirstFailure failure;
    const auto guarded = [&](std::int64_t chunk) { failure.guard(chunk, [&] { body(chunk); }); };
    if (sharing == Sharing::helping) {
        forChunksHelping(chunks, threads, guarded);
    } else {
#pragma omp parallel for schedule(static) num_threads(threads)
        for (std::int64_t chunk = 0; chunk < chunks; ++chunk)
            guarded(chunk);
    }
    failure.rethrow();
}

} // namespace residua::host
