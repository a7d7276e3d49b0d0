#pragma once

#include "kernels/base/task_control.hpp"
#include "kernels/exec/device.hpp"
#include "kernels/exec/sums.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace residua::host {

/// Items that one thread takes at a time. Chunks, not threads, fix the order of a sum.
constexpr std::int64_t chunkItems = 1024;
/// Partial sums kept side by side within a chunk, so that the compiler may use vector instructions.
constexpr int lanes = 8;

enum class Sharing {
    none,   ///< the work does not repay waking other threads
    equal,  ///< each thread keeps to its share, which stays in its cache
    helping ///< a thread that is done helps the others
};
/// `work` is in items of a simple loop.
Sharing sharingFor(std::int64_t work);

/// Calls body(chunk) for each chunk, shared out as its `work` deserves. Throws what the first chunk to fail throws.
void forChunks(std::int64_t chunks, std::int64_t work, const std::function<void(std::int64_t)>& body);

/// The arguments of forChunks(). The body may return a value, to be summed.
template <class Body>
struct Chunks {
    std::int64_t count, work;
    Body body;
};
template <class Body>
Chunks(std::int64_t, std::int64_t, Body) -> Chunks<Body>;

/// Keeps what each chunk returns, if anything, and hands the total to `finish`.
template <class Body, class Finish>
class Reduction {
public:
    Reduction(const Chunks<Body>& chunks, const Finish& finish)
        : body_(chunks.body), finish_(finish), partials_(sums ? chunks.count : 0) {}

    void run(std::int64_t chunk) {
        if constexpr (sums)
            partials_[chunk] = body_(chunk);
        else
            body_(chunk);
    }

    void finish() const {
        if constexpr (sums) {
            Value total{};
            for (const Value& partial : partials_)
                total += partial;
            finish_(total);
        }
    }

private:
    using Value = std::invoke_result_t<Body, std::int64_t>;
    static constexpr bool sums = !std::is_void_v<Value>;

    Body body_;
    Finish finish_;
    std::vector<std::conditional_t<sums, Value, char>> partials_;
};

template <class Body, class Finish>
void reduceChunks(const Chunks<Body>& chunks, const Finish& finish) {
    Reduction<Body, Finish> reduction(chunks, finish);
    forChunks(chunks.count, chunks.work, [&reduction](std::int64_t chunk) { reduction.run(chunk); });
    reduction.finish();
}

/// Calls body(i) over a range, summing what it returns.
template <class Body>
auto sweep(Index begin, Index end, const Body& body) {
    using Value = decltype(body(Index{}));
    if constexpr (std::is_void_v<Value>) {
#pragma omp simd
        for (Index i = begin; i < end; ++i)
            body(i);
    } else {
        Value partial[lanes] = {};
        Index i = begin;
        for (; end - i >= lanes; i += lanes) {
#pragma omp simd simdlen(lanes)
            for (int lane = 0; lane < lanes; ++lane)
                partial[lane] += body(i + lane);
        }
        Value total{};
        for (; i < end; ++i)
            total += body(i);
        for (const Value& value : partial)
            total += value;
        return total;
    }
}

/// The body comes by value, so that the compiler knows that the loop's stores do not change it.
template <class Body>
RESIDUA_SIMD std::invoke_result_t<Body, Index> sweepVectorised(Index begin, Index end, const Body body) {
    return sweep(begin, end, body);
}

/// One of the loops that a team of threads runs in turn, prepared once so that the threads keep it in their caches.
struct Stage {
    std::int64_t chunks;
    std::function<void(std::int64_t)> run;
    std::function<void()> finish; ///< called once, when all chunks are done
};

template <class Body, class Finish>
Stage stageOf(const Chunks<Body>& chunks, const Finish& finish) {
    const auto reduction = std::make_shared<Reduction<Body, Finish>>(chunks, finish);
    return {chunks.count, [reduction](std::int64_t chunk) { reduction->run(chunk); },
            [reduction] { reduction->finish(); }};
}

/// Runs the stages in turn, `times` over, in equal shares. It stops as soon as a stage's finish has set *gate.
void repeatAsTeam(std::span<const Stage> stages, int times, const int* gate);

/// Splits a range among `parts` threads and calls body(part, begin, end) on each. If some throw, the exception of the
/// earliest part is thrown here.
void inParts(Index begin, Index end, int parts, const std::function<void(int, Index, Index)>& body);

/// Calls body(begin, end) for runs of `length` items that cover 0 to `count`. `work` is as for forChunks().
void inRuns(std::int64_t count, std::int64_t length, std::int64_t work,
            const std::function<void(std::int64_t, std::int64_t)>& body);

/// Calls body(begin, end) on all cores for ranges that cover 0 to `count`, with progress between them.
void inRanges(Index count, std::string_view stage, TaskControl& control, const std::function<void(Index, Index)>& body);

} // namespace residua::host
