// Fused sweeps on the GPU. Each thread marches along the grid's last axis with two columns of cells in its registers,
// and each half sweep follows one layer behind the one before. Neighbours along x come from the next lane; in a solid
// grid, those along y come from the next warp. A tile recomputes a rim one cell wide for each half sweep, so tiles
// never wait for each other.

#include "kernels/solvers/sor/fused_sweeps.hpp"

namespace residua::sor {
namespace {

using cuda::warpLanes;

/// The warps of a block lie side by side: along x in a flat grid, where each is a tile, and along y in a solid one.
template <bool IsSolid, int Sweeps, int Warps, int Blocks>
struct Plan {
    static constexpr bool solid = IsSolid;
    static constexpr int sweeps = Sweeps, stages = 2 * Sweeps, warps = Warps, threads = Warps * warpLanes;
    static constexpr int blocks = Blocks; ///< that a multiprocessor's registers must hold
    static constexpr int ownedByWarp = 2 * (warpLanes - stages);
    static constexpr int width = solid ? ownedByWarp : warps * ownedByWarp, height = solid ? warps - 2 * stages : 1;
};
using FlatPlan = Plan<false, 4, 4, 3>;
/// Its rim lies on four sides, so it affords fewer sweeps.
using SolidPlan = Plan<true, 2, 24, 1>;

/// What a turn takes from memory: its black cell, the red one in the next layer, and b here and in the last layer.
template <class Real>
struct Arrivals {
    Real blackU, redU, blackB, redB;
};

/// A thread's columns take turns. At turn t, stage s updates layer t - s of the one whose cell in layer t is black.
template <class Real, int Stages>
struct Column {
    Real ahead[Stages] = {}; ///< what each stage found in the layer after its own, at this column's last turn
    Real b[Stages] = {};
    Arrivals<Real> next; ///< asked for a turn early
};

template <class Real, class Plan>
class March {
public:
    /// What the block's threads found ahead, in the last turn and in this one.
    using Board = Real[2][Plan::stages][Plan::warps][warpLanes];

    __device__ March(const FusedSweeps<Real>& fused, Index layersEach, Board* board) : fused_(fused), board_(board) {
        const PaddedGrid& grid = fused.grid;
        const Index inX = 2 * lane() - stages, inY = Plan::solid ? warp() - stages : 0;
        const Index x = blockIdx.x * Plan::width + (Plan::solid ? 0 : warp() * Plan::ownedByWarp) + inX;
        const Index y = blockIdx.y * Plan::height + inY;
        owner_ = inX >= 0 && inX < Plan::ownedByWarp && inY >= 0 && inY < Plan::height && x < grid.shape.nx &&
                 y < grid.shape.ny;
        const Index firstLayer = blockIdx.z * layersEach;
        layers_ = min(layersEach, (Plan::solid ? grid.shape.nz : grid.shape.ny) - firstLayer);
        origin_ = grid.first + x + y * grid.row + firstLayer * stride();
    }

    __device__ void run() {
        constexpr Index firstTurn = -stages - 1;
        Column<Real, stages> one{.next = fetch(firstTurn)}, other{.next = fetch(firstTurn + 1)};
        for (Index turn = firstTurn; turn < layers_ + stages - 1; turn += 2) {
            take<0>(turn, one, other);
            take<1>(turn + 1, other, one);
        }
        const Index block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
#pragma unroll
        for (int sweep = 0; sweep < Plan::sweeps; ++sweep) {
            const double ofBlack = cuda::sumOverWarp(owner_ ? squares_[2 * sweep] : 0);
            const double ofRed = cuda::sumOverWarp(owner_ ? squares_[2 * sweep + 1] : 0);
            if (lane() == 0)
                fused_.report(sweep, block * Plan::warps + warp(), ofBlack, ofRed);
        }
    }

private:
    static constexpr int stages = Plan::stages;

    __device__ static int lane() { return threadIdx.x % warpLanes; }
    __device__ static int warp() { return threadIdx.x / warpLanes; }
    __device__ Index stride() const { return Plan::solid ? fused_.grid.plane : fused_.grid.row; }
    __device__ bool holds(Index layer) const { return static_cast<unsigned>(layer) < static_cast<unsigned>(layers_); }

    /// The pair in `layer` of the column whose turn it is. Outside the arrays it is pair 0, which is padding.
    __device__ unsigned pairAt(Index turn, Index layer) const {
        const auto place = static_cast<unsigned>(((origin_ + turn * stride()) | 1) + (layer - turn) * stride());
        return place < static_cast<unsigned>(fused_.grid.places()) ? place / 2 : 0;
    }

    __device__ Arrivals<Real> fetch(Index turn) const {
        return {__ldg(fused_.from.blacks + pairAt(turn, turn)), __ldg(fused_.from.reds + pairAt(turn, turn + 1)),
                __ldg(fused_.b.blacks + pairAt(turn, turn)), __ldg(fused_.b.reds + pairAt(turn, turn - 1))};
    }

    template <int Parity>
    __device__ void take(Index turn, Column<Real, stages>& column, const Column<Real, stages>& beside) {
#pragma unroll
        for (int stage = stages - 1; stage >= 2; --stage)
            column.b[stage] = column.b[stage - 2];
        column.b[0] = column.next.blackB;
        column.b[1] = column.next.redB;
        Real u = column.next.blackU, ahead = column.next.redU;
        column.next = fetch(turn + 2);

        const int nextLane = lane() + ((origin_ + turn * stride()) & 1 ? -1 : 1);
#pragma unroll
        for (int stage = 0; stage < stages; ++stage) {
            const Real behind = column.ahead[stage];
            column.ahead[stage] = ahead;
            Real neighbours = beside.ahead[stage] + __shfl_sync(cuda::wholeWarp, beside.ahead[stage], nextLane);
            if constexpr (Plan::solid) {
                const auto& last = (*board_)[1 - Parity][stage];
                neighbours += last[max(warp() - 1, 0)][lane()] + last[min(warp() + 1, Plan::warps - 1)][lane()];
                (*board_)[Parity][stage][warp()][lane()] = ahead;
            }
            const Real found = fused_.cell.residual(column.b[stage], neighbours + (behind + ahead), u);
            const Real r = stage < fused_.stages ? found : 0;
            if (holds(turn - stage))
                squares_[stage] += static_cast<double>(r) * r;
            ahead = fused_.cell.updated(u, r);
            u = behind;
        }
        if (const Index layer = turn - stages + 2; owner_ && holds(layer))
            fused_.to.blacks[pairAt(turn, layer)] = column.ahead[stages - 1];
        if (const Index layer = turn - stages + 1; owner_ && holds(layer))
            fused_.to.reds[pairAt(turn, layer)] = ahead;
        if constexpr (Plan::solid)
            __syncthreads();
    }

    const FusedSweeps<Real>& fused_;
    Board* board_;
    Index origin_; ///< the place of the left column in the tile's first layer
    Index layers_;
    bool owner_; ///< false on the rim and beyond the grid
    double squares_[stages] = {};
};

template <class Real, class Plan>
__global__ void __launch_bounds__(Plan::threads, Plan::blocks)
    travel(cuda::Pass pass, FusedSweeps<Real> fused, Index layersEach) {
    if (pass.halted())
        return;
    if constexpr (Plan::solid) {
        // The first turn reads it unwritten, for cells of the rim whose values nothing uses.
        __shared__ typename March<Real, Plan>::Board board;
        March<Real, Plan>(fused, layersEach, &board).run();
    } else {
        March<Real, Plan>(fused, layersEach, nullptr).run();
    }
}

/// Cuts the last axis into as many pieces as keep the card full.
template <class Real, class Plan>
Tiling<Real> tileBy(Executor& exec, GridShape shape) {
    int resident = 0;
    checkCuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, travel<Real, Plan>, Plan::threads, 0));
    dim3 blocks(divideUp(shape.nx, Plan::width), Plan::solid ? divideUp(shape.ny, Plan::height) : 1);
    const Index layers = Plan::solid ? shape.nz : shape.ny;
    const Index pieces = std::max<Index>(1, resident * exec.multiprocessors() / (blocks.x * blocks.y));
    const auto layersEach = std::max<Index>(Plan::stages, divideUp(layers, pieces));
    blocks.z = divideUp(layers, layersEach);
    return {Plan::sweeps, static_cast<Index>(blocks.x * blocks.y * blocks.z * Plan::warps),
            [&exec, blocks, layersEach](const FusedSweeps<Real>& fused) {
                cudaStream_t stream = cuda::streamOf(exec);
                travel<Real, Plan>
                    <<<blocks, Plan::threads, 0, stream>>>(cuda::Pass::summing<void>(exec), fused, layersEach);
                checkCuda(cudaGetLastError());
            }};
}

} // namespace

template <class Real>
Tiling<Real> tileForGpu(Executor& exec, GridShape shape) {
    return shape.nz > 1 ? tileBy<Real, SolidPlan>(exec, shape) : tileBy<Real, FlatPlan>(exec, shape);
}

template Tiling<double> tileForGpu(Executor&, GridShape);
template Tiling<float> tileForGpu(Executor&, GridShape);

} // namespace residua::sor
