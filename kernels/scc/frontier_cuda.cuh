#pragma once

// Many levels of a traversal in one cooperative kernel, with a grid-wide barrier between them.

#include "kernels/scc/level.cuh"

#include <cooperative_groups.h>

namespace residua::scc {

constexpr int traversalThreads = 1024;

template <class Rule, std::size_t WayCount>
struct GpuTraversal {
    Ways<WayCount> ways;
    Rule rule;
    Index* queue;
    Piece* pieces;
    Tally* tally;

    __device__ static int lane() { return static_cast<int>(threadIdx.x % cuda::warpLanes); }
    /// Neighbouring warps lie on different multiprocessors, which spreads a small level over the card.
    __device__ static Index warp() {
        return static_cast<Index>(threadIdx.x / cuda::warpLanes * gridDim.x + blockIdx.x);
    }
    __device__ static Index warps() { return static_cast<Index>(cuda::threadCount() / cuda::warpLanes); }

    __device__ void hop(Hop edge, Appender<Index>& next) const {
        if (rule(edge))
            next.push(edge.to);
    }

    /// Each lane brings a vertex, or -1. The warp lines their edges up and takes 32 at a time.
    __device__ void expand(Index vertex, int way, Index level, Appender<Index>& next) const {
        const Index first = vertex < 0 ? 0 : ways[way].start[vertex];
        Index degree = vertex < 0 ? 0 : ways[way].start[vertex + 1] - first;
        if (degree > Piece::edges) {
            const auto count = static_cast<Index>(divideUp(degree, Piece::edges));
            Piece* mine = pieces + atomicAdd(&tally->pieces[level % 3], count);
            for (Index k = 0; k < count; ++k)
                mine[k] = {vertex, first + k * Piece::edges, way};
            degree = 0;
        }
        Index end = degree;
        for (int distance = 1; distance < cuda::warpLanes; distance *= 2) {
            const Index before = __shfl_up_sync(cuda::wholeWarp, end, distance);
            end += lane() >= distance ? before : 0;
        }
        const Index total = __shfl_sync(cuda::wholeWarp, end, cuda::warpLanes - 1), offset = first - (end - degree);
        for (Index base = 0; base < total; base += cuda::warpLanes) {
            const Index place = base + lane();
            int owner = 0;
            for (int half = cuda::warpLanes / 2; half > 0; half /= 2)
                owner += __shfl_sync(cuda::wholeWarp, end, owner + half - 1) <= place ? half : 0;
            const Index from = __shfl_sync(cuda::wholeWarp, vertex, owner);
            const Index shift = __shfl_sync(cuda::wholeWarp, offset, owner);
            if (place < total)
                hop({from, ways[way].targets[place + shift], way, level}, next);
        }
    }

    __device__ void expandLevel(Level level, Appender<Index>& next) const {
        const int share = min(cuda::warpLanes, (level.size - 1) / warps() + 1);
        for (std::int64_t first = warp() * share; first < level.size; first += warps() * share) {
            const bool has = lane() < share && first + lane() < level.size;
            const Index vertex = has ? queue[level.begin + first + lane()] : -1;
#pragma unroll
            for (int way = 0; way < static_cast<int>(WayCount); ++way)
                expand(vertex, way, level.number, next);
        }
    }

    __device__ void expandPieces(Index count, Index level, Appender<Index>& next) const {
        for (Index k = warp(); k < count; k += warps()) {
            const Piece piece = pieces[k];
            const Adjacency graph = piece.way == 0 ? ways.front() : ways.back();
            const Index length = min(Piece::edges, graph.start[piece.vertex + 1] - piece.firstEdge);
            for (Index place = lane(); place < length; place += cuda::warpLanes)
                hop({piece.vertex, graph.targets[piece.firstEdge + place], piece.way, level}, next);
        }
    }
};

template <class Rule, std::size_t WayCount>
__global__ void __launch_bounds__(traversalThreads)
    traverse(GpuTraversal<Rule, WayCount> traversal, Level level, Index levels) {
    const auto grid = cooperative_groups::this_grid();
    Tally& tally = *traversal.tally;
    for (; levels > 0 && level.size > 0; --levels) {
        const int turn = level.number % 3;
        if (cuda::threadIndex() == 0)
            tally.reached[(turn + 1) % 3] = tally.pieces[(turn + 1) % 3] = 0;
        const std::int64_t nextBegin = level.nextBegin(Rule::revisits, traversal.ways[0].vertices);
        Appender<Index> next({traversal.queue + nextBegin, &tally.reached[turn]});
        traversal.expandLevel(level, next);
        grid.sync();
        if (const Index pieces = tally.pieces[turn]; pieces > 0) {
            traversal.expandPieces(pieces, level.number, next);
            grid.sync();
        }
        level = {nextBegin, tally.reached[turn], level.number + 1};
    }
    if (cuda::threadIndex() == 0)
        tally.stoppedAt = level;
}

/// Queues up to `levels` levels. A barrier costs more with more blocks, so a small graph gets few.
template <class Rule, std::size_t WayCount>
void launchTraversal(const Executor& exec, GpuTraversal<Rule, WayCount> traversal, Level level, Index levels) {
    const auto wanted = divideUp(traversal.ways[0].vertices, traversalThreads);
    const auto blocks = static_cast<unsigned>(std::min<std::int64_t>(wanted, exec.multiprocessors()));
    void* arguments[] = {&traversal, &level, &levels};
    checkCuda(cudaLaunchCooperativeKernel(reinterpret_cast<const void*>(&traverse<Rule, WayCount>), blocks,
                                          traversalThreads, arguments, 0, cuda::streamOf(exec)));
}

} // namespace residua::scc
