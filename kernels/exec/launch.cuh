#pragma once

// What a hand-written kernel needs: a launch on the executor's stream, and a sum over the grid in a fixed order.

#include "kernels/exec/cuda_check.hpp"
#include "kernels/exec/executor.hpp"
#include "kernels/exec/sums.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>

namespace residua::cuda {

constexpr int warpLanes = 32;
constexpr int blockThreads = 256;
constexpr unsigned wholeWarp = 0xffffffffU;

inline cudaStream_t streamOf(const Executor& exec) {
    return static_cast<cudaStream_t>(exec.backend().stream());
}

/// Blocks for a grid-stride loop: enough for `threads`, but no more than the card runs at once.
template <auto Kernel>
int blocksFor(const Executor& exec, std::int64_t threads) {
    // Cards differ, so the answer is kept only for as long as the thread stays with one.
    thread_local int gpu = -1, resident = 0;
    if (gpu != exec.device().gpu) {
        checkCuda(cudaSetDevice(exec.device().gpu));
        checkCuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, Kernel, blockThreads, 0));
        gpu = exec.device().gpu;
    }
    const std::int64_t most = std::min<std::int64_t>(resident * exec.multiprocessors(), Executor::maxReductionBlocks);
    return static_cast<int>(std::clamp<std::int64_t>(divideUp(threads, blockThreads), 1, most));
}

/// Queues a grid-stride kernel that has work for `threads` threads.
template <auto Kernel, class... Arguments>
void launch(const Executor& exec, std::int64_t threads, const Arguments&... arguments) {
    cudaStream_t stream = streamOf(exec);
    Kernel<<<blocksFor<Kernel>(exec, threads), blockThreads, 0, stream>>>(arguments...);
    checkCuda(cudaGetLastError());
}

/// The same, with all blocks sure to run at once, so that they may wait for each other.
template <auto Kernel, class... Arguments>
void launchTogether(const Executor& exec, std::int64_t threads, Arguments... arguments) {
    cudaStream_t stream = streamOf(exec);
    void* addresses[] = {&arguments...};
    checkCuda(
        cudaLaunchCooperativeKernel(Kernel, blocksFor<Kernel>(exec, threads), blockThreads, addresses, 0, stream));
}

// Unsigned, so that a grid-stride loop over an Index range cannot overflow.
__device__ inline unsigned threadIndex() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}
__device__ inline unsigned threadCount() {
    return gridDim.x * blockDim.x;
}

/// The executor's state as a kernel sees it.
struct Pass {
    const int* gate;
    Executor::ReductionScratch scratch;

    template <class Value>
    static Pass summing(Executor& exec) {
        return {exec.gate(), std::is_void_v<Value> ? Executor::ReductionScratch{} : exec.reductionScratch()};
    }
    __device__ bool halted() const { return gate != nullptr && *gate != 0; }
    /// A word for blocks that wait for each other, a cache line away from the counter.
    __device__ unsigned* round() const { return scratch.finishedBlocks + 32; }
};

template <class Value>
__device__ Value sumOverWarp(Value value, int width = warpLanes) {
    constexpr std::size_t bytes = sizeof(Value), words = bytes / sizeof(int);
    static_assert(bytes % sizeof(int) == 0);
    for (int distance = width / 2; distance > 0; distance /= 2) {
        int bits[words];
        memcpy(bits, &value, sizeof(Value));
        for (int& word : bits)
            word = __shfl_down_sync(wholeWarp, word, distance);
        Value other;
        memcpy(static_cast<void*>(&other), bits, sizeof(Value));
        value += other;
    }
    return value;
}

/// The result is in thread 0.
template <class Value>
__device__ Value sumOverBlock(Value value) {
    constexpr int warps = blockThreads / warpLanes;
    __shared__ alignas(Value) unsigned char storage[warps * sizeof(Value)];
    auto* ofWarp = reinterpret_cast<Value*>(storage);
    value = sumOverWarp(value);
    if (threadIdx.x % warpLanes == 0)
        ofWarp[threadIdx.x / warpLanes] = value;
    __syncthreads();
    if (threadIdx.x < warpLanes)
        value = sumOverWarp(threadIdx.x < warps ? ofWarp[threadIdx.x] : Value{}, warps);
    return value;
}

/// One thread of each block calls it, once the block's writes are done. It is true in the block that comes last.
__device__ inline bool arrivesLast(const Pass& pass) {
    // atomicInc() would need a full fence on each side, which is slower.
    unsigned before = 0;
    asm volatile("atom.acq_rel.gpu.inc.u32 %0, [%1], %2;"
                 : "=r"(before)
                 : "l"(pass.scratch.finishedBlocks), "r"(gridDim.x - 1)
                 : "memory");
    return before == gridDim.x - 1;
}

/// One thread's share of a sum over the grid. With Value void it does nothing, so one kernel serves both uses.
template <class Value>
struct GridSum {
    static_assert(sizeof(Value) <= Executor::maxReductionValueBytes);
    Value value{};

    template <class Body, class... Arguments>
    __device__ void add(const Body& body, Arguments... arguments) {
        value += body(arguments...);
    }

    /// Every thread calls it. The block that ends last adds all blocks' sums, in their order, and calls `last`.
    /// Returns whether this thread did.
    template <class Finish>
    __device__ bool finish(const Pass& pass, const Finish& last) {
        auto* partials = static_cast<Value*>(pass.scratch.partials);
        __shared__ bool endsLast;
        value = sumOverBlock(value);
        if (threadIdx.x == 0) {
            partials[blockIdx.x] = value;
            endsLast = arrivesLast(pass);
        }
        __syncthreads();
        if (!endsLast)
            return false;
        Value total{};
        for (unsigned block = threadIdx.x; block < gridDim.x; block += blockThreads)
            total += partials[block];
        total = sumOverBlock(total);
        if (threadIdx.x == 0)
            last(total);
        return threadIdx.x == 0;
    }
};

template <>
struct GridSum<void> {
    template <class Body, class... Arguments>
    __device__ void add(const Body& body, Arguments... arguments) {
        body(arguments...);
    }
    template <class Finish>
    __device__ void finish(const Pass& /*pass*/, const Finish& /*last*/) {}
};

} // namespace residua::cuda
