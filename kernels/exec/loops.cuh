#pragma once

// The loops that both executors run. A body is a functor or a lambda marked RESIDUA_HD that holds pointers and
// numbers. Hot loops use named functors: on the host, nvcc calls such a lambda through a pointer.

#include "kernels/exec/buffer.hpp"
#include "kernels/exec/loops_host.hpp"
#ifdef __CUDACC__
#include "kernels/exec/launch.cuh"
#endif

namespace residua {

#ifdef __CUDACC__
namespace cuda {

template <class Value, class Body>
__device__ void loopShare(unsigned count, const Body& body, GridSum<Value>& sum) {
    for (unsigned i = threadIndex(); i < count; i += threadCount())
        sum.add(body, static_cast<Index>(i));
}

template <class Value, class Body, class Finish>
__global__ void __launch_bounds__(blockThreads) loop(Pass pass, unsigned count, Body body, Finish finish) {
    if (pass.halted())
        return;
    GridSum<Value> sum;
    loopShare(count, body, sum);
    sum.finish(pass, finish);
}

} // namespace cuda
#endif

namespace host {

template <class Body>
auto chunksOfLoop(const Executor& exec, Index count, const Body& body, std::int64_t cost = 1) {
    const std::int64_t items = std::max<std::int64_t>(1, chunkItems / cost);
    return Chunks{divideUp(count, items), count * std::max(cost, exec.leastCost()),
                  [count, items, &body](std::int64_t chunk) {
                      const auto end = std::min<std::int64_t>(count, (chunk + 1) * items);
                      return sweepVectorised(static_cast<Index>(chunk * items), static_cast<Index>(end), body);
                  }};
}

} // namespace host

inline bool haltedOnHost(const Executor& exec) {
    return exec.gate() != nullptr && *exec.gate() != 0;
}

/// Queues body(i) for each i below `count`, in any order, then finish(the sum of what they return) once.
/// The sum is taken in the same order every time. `cost` is the work of one item, in items of a simple loop.
template <class Body, class Finish>
void reduce(Executor& exec, Index count, const Body& body, const Finish& finish, std::int64_t cost = 1) {
#ifdef __CUDACC__
    if (exec.onGpu()) {
        using Value = decltype(body(Index{}));
        cuda::launch<cuda::loop<Value, Body, Finish>>(exec, count, cuda::Pass::summing<Value>(exec),
                                                      static_cast<unsigned>(count), body, finish);
        return;
    }
#endif
    if (haltedOnHost(exec))
        return;
    host::reduceChunks(host::chunksOfLoop(exec, count, body, cost), finish);
}

/// Queues body(i) for each i below `count`, in any order.
template <class Body>
void forEach(Executor& exec, Index count, const Body& body, std::int64_t cost = 1) {
    reduce(exec, count, body, NoFinish{}, cost);
}

/// Waits for the sum of body(i) and returns it.
template <class Body>
auto sumOf(Executor& exec, Index count, const Body& body, std::int64_t cost = 1) {
    using Value = decltype(body(Index{}));
    Buffer<Value> total(exec, 1);
    reduce(exec, count, body, StoreAt<Value>{total.data()}, cost);
    return total.read();
}

template <class T>
struct Fill {
    T* target;
    T value;
    RESIDUA_HD void operator()(Index i) const { target[i] = value; }
};

template <class T>
void fill(Executor& exec, const Buffer<T>& buffer, std::type_identity_t<T> value) {
    forEach(exec, static_cast<Index>(buffer.size()), Fill<T>{buffer.data(), value});
}

} // namespace residua
