#pragma once

// The passes of an iteration as values. Each can be queued alone; a whole batch of iterations can also be one kernel,
// or one team of threads, whose members wait for each other between passes. That costs less than a launch, which is
// most of the time of a system that fits in the cache.

#include "kernels/exec/loops_host.hpp"
#include "kernels/sparse/product.cuh"

#ifdef __CUDACC__
#include <cooperative_groups.h>
#endif

namespace residua {

/// The arguments of reduce(), over the matrix's rows.
template <class Body, class Finish = NoFinish>
struct LoopPass {
    using Value = std::invoke_result_t<Body, Index>;
    Body body;
    Finish finish = {};

    template <class Real>
    void queue(const Operator<Real>& a) const {
        reduce(a.executor(), a.rows(), body, finish);
    }
    template <class Real>
    host::Stage stage(const Operator<Real>& a) const {
        return host::stageOf(host::chunksOfLoop(a.executor(), a.rows(), body), finish);
    }
#ifdef __CUDACC__
    template <Layout Kind, class Real>
    __device__ void share(const OperatorView<Real>& a, cuda::GridSum<Value>& sum) const {
        cuda::loopShare(a.rows, body, sum);
    }
#endif
};

/// The arguments of multiply().
template <class Real, class Use, class Finish>
struct ProductPass {
    using Value = std::invoke_result_t<Use, Index, Real>;
    const Real* x;
    Use use;
    Finish finish;

    void queue(const Operator<Real>& a) const { multiply(a, x, use, finish); }
    host::Stage stage(const Operator<Real>& a) const {
        return host::stageOf(host::chunksOfProduct<false>(a.view(), x, use), finish);
    }
#ifdef __CUDACC__
    template <Layout Kind>
    __device__ void share(const OperatorView<Real>& a, cuda::GridSum<Value>& sum) const {
        // The texture cache would not see the writes of this kernel's other passes.
        cuda::multiplyShare<Kind, false, Loads::ordinary>(a, x, use, sum);
    }
#endif
};

#ifdef __CUDACC__
namespace cuda {

/// Stores a word so that whoever acquires it also sees all that this thread has seen or written.
__device__ inline void release(unsigned* word, unsigned value) {
    asm volatile("st.release.gpu.u32 [%0], %1;" : : "l"(word), "r"(value) : "memory");
}

__device__ inline unsigned acquire(const unsigned* word) {
    unsigned value = 0;
    asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
    return value;
}

/// Runs a pass and waits for all blocks. `round` counts the sums in twos, and is odd once the gate has closed.
template <Layout Kind, class Real, class Step>
__device__ bool runTogether(const Pass& pass, const OperatorView<Real>& a, const Step& step, unsigned& round) {
    GridSum<typename Step::Value> sum;
    step.template share<Kind>(a, sum);
    if constexpr (std::is_void_v<typename Step::Value>) {
        cooperative_groups::this_grid().sync();
        return true;
    } else {
        if (sum.finish(pass, step.finish))
            release(pass.round(), round + (pass.halted() ? 3 : 2));
        if (threadIdx.x == 0)
            for (const unsigned before = round; round / 2 == before / 2;)
                round = acquire(pass.round());
        return __syncthreads_or(threadIdx.x == 0 && round % 2 != 0) == 0;
    }
}

/// Four blocks a multiprocessor: with more, each has fewer loads in flight and more others to wait for.
template <Layout Kind, class Real, class... Steps>
__global__ void __launch_bounds__(blockThreads, 4) repeat(Pass pass, int times, OperatorView<Real> a, Steps... steps) {
    if (pass.halted())
        return;
    unsigned round = *pass.round() / 2 * 2;
    while (times-- > 0 && (runTogether<Kind>(pass, a, steps, round) && ...)) {
    }
}

} // namespace cuda
#endif

/// Queues the passes in turn, `times` over, as one piece. Returns false, having done nothing, where that is no gain.
template <class Real, class... Passes>
bool repeatAtOnce(const Operator<Real>& a, int times, const Passes&... passes) {
    if (!a.executor().onGpu() && host::sharingFor(a.rows() * a.view().rowCost) == host::Sharing::equal) {
        const host::Stage stages[] = {passes.stage(a)...};
        host::repeatAsTeam(stages, times, a.executor().gate());
        return true;
    }
#ifdef __CUDACC__
    // Past this, separate kernels win: each has only the registers that it needs, and so more loads in flight.
    constexpr double mostBytes = 40e6;
    if (a.executor().onGpu() && a.bytes() + 4.0 * sizeof(Real) * a.rows() <= mostBytes) {
        cuda::withLayout(a.view().layout, [&](auto kind) {
            cuda::launchTogether<cuda::repeat<decltype(kind)::value, Real, Passes...>>(
                a.executor(), std::int64_t{a.rows()} * a.view().lanes, cuda::Pass::summing<double>(a.executor()), times,
                a.view(), passes...);
        });
        return true;
    }
#endif
    return false;
}

} // namespace residua
