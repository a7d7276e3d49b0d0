#pragma once

// A loop whose body appends to a list, in no particular order.

#include "kernels/exec/atomics.cuh"
#include "kernels/exec/loops.cuh"

namespace residua::scc {

/// Room for items and their count, both in the executor's memory.
template <class T>
struct List {
    T* items;
    Index* size;
};

/// Lists the numbers from 0 up.
struct Enumerate {
    Index* items;
    RESIDUA_HD void operator()(Index i) const { items[i] = i; }
};

/// Takes places in a list for a whole warp, or for a few hundred items on the host, with one atomic operation.
template <class T>
class Appender {
public:
    RESIDUA_HD explicit Appender(List<T> list) : list_(list) {}

    RESIDUA_HD void push(const T& item) {
#ifdef __CUDA_ARCH__
        const unsigned peers = __activemask();
        const int rank = __popc(peers & ((1U << threadIdx.x % cuda::warpLanes) - 1));
        const Index first = rank == 0 ? atomicAdd(list_.size, __popc(peers)) : 0;
        list_.items[__shfl_sync(peers, first, __ffs(static_cast<int>(peers)) - 1) + rank] = item;
#else
        held_[count_++] = item;
        if (count_ == room)
            flush();
#endif
    }

    /// The host's last call.
    void flush() {
        if (count_ > 0)
            std::copy_n(held_, count_, list_.items + fetchAdd(list_.size, count_));
        count_ = 0;
    }

private:
    static constexpr Index room = 256;
    List<T> list_;
    Index count_ = 0;
    T held_[room];
};

#ifdef __CUDACC__
template <class T, class Body>
__global__ void __launch_bounds__(cuda::blockThreads) collectOnGpu(unsigned count, List<T> list, Body body) {
    Appender<T> out(list);
    for (unsigned i = cuda::threadIndex(); i < count; i += cuda::threadCount())
        body(static_cast<Index>(i), out);
}
#endif

template <class T, class Body>
void collectOnHost(Index count, List<T> list, const Body& body, std::int64_t cost) {
    const std::int64_t items = std::max<std::int64_t>(1, host::chunkItems / cost);
    const auto collectChunk = [&](std::int64_t chunk) {
        Appender<T> out(list);
        for (std::int64_t i = chunk * items; i < std::min<std::int64_t>(count, (chunk + 1) * items); ++i)
            body(static_cast<Index>(i), out);
        out.flush();
    };
    host::forChunks(divideUp(count, items), count * cost, std::cref(collectChunk));
}

/// Queues body(i, appender) for each i below `count`. The list must have room for all that is pushed.
template <class T, class Body>
void collect([[maybe_unused]] Executor& exec, Index count, List<T> list, const Body& body, std::int64_t cost = 1) {
#ifdef __CUDACC__
    if (exec.onGpu()) {
        cuda::launch<collectOnGpu<T, Body>>(exec, count, static_cast<unsigned>(count), list, body);
        return;
    }
#endif
    collectOnHost(count, list, body, cost);
}

} // namespace residua::scc
