#include "kernels/exec/scan.hpp"

#include "kernels/exec/loops.cuh"

namespace residua {
namespace {

constexpr Index runLength = 32;

RESIDUA_HD Index endOfRun(Index run, Index count) {
    return count - run * runLength > runLength ? (run + 1) * runLength : count;
}

template <class T>
struct SumRun {
    const T* values;
    Index count;
    std::int64_t* sums;

    RESIDUA_HD void operator()(Index run) const {
        std::int64_t sum = 0;
        for (Index i = run * runLength; i < endOfRun(run, count); ++i)
            sum += values[i];
        sums[run] = sum;
    }
};

template <class T>
struct ScanRun {
    T* values;
    Index count;
    const std::int64_t* starts;

    RESIDUA_HD void operator()(Index run) const {
        std::int64_t sum = starts[run];
        for (Index i = run * runLength; i < endOfRun(run, count); ++i) {
            const T value = values[i];
            values[i] = static_cast<T>(sum);
            sum += value;
        }
    }
};

/// Sums short runs, scans those sums the same way, and spreads the result back over the runs.
template <class T>
std::int64_t scan(Executor& exec, T* values, Index count) {
    const auto runs = static_cast<Index>(divideUp(count, runLength));
    Buffer<std::int64_t> sums(exec, runs);
    forEach(exec, runs, SumRun<T>{values, count, sums.data()}, runLength);
    std::int64_t total = 0;
    if (runs > 1) {
        total = scan(exec, sums.data(), runs);
    } else {
        total = sums.read();
        sums.clear();
    }
    forEach(exec, runs, ScanRun<T>{values, count, sums.data()}, runLength);
    return total;
}

} // namespace

std::int64_t countsToStarts(Executor& exec, Buffer<Index>& counts) {
    exec.backend().setBytes(counts.data() + counts.size() - 1, 0, sizeof(Index));
    return scan(exec, counts.data(), static_cast<Index>(counts.size()));
}

} // namespace residua
