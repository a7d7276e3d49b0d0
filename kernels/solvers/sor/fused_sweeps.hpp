#pragma once

// Several red/black sweeps in one trip through memory. Each executor cuts the grid into tiles in its own way.

#include "kernels/solvers/sor/grid_sweep.cuh"

namespace residua::sor {

constexpr int mostFusedSweeps = 6;
/// The square of the residual after each of the fused sweeps.
using FusedSquares = Sums<mostFusedSweeps>;

/// Half sweeps, black first, that lead from one pair of arrays to another and leave the first as it was.
template <class Real>
struct FusedSweeps {
    PaddedGrid grid;
    Relaxation<Real> cell;
    Colours<Real> b, from, to;
    int stages;            ///< half sweeps; after a single one, the reds are still those of `from`
    double keptOfBlack;    ///< 1 - ω
    FusedSquares* squares; ///< each tile's share, or null if they are not wanted

    /// Takes the squares of the residuals that a tile found in a sweep's black half and in the red half after it.
    RESIDUA_HD void report(int sweep, Index tile, double ofBlack, double ofRed) const {
        if (squares != nullptr)
            squares[tile].of[sweep] = keptOfBlack * keptOfBlack * ofBlack + ofRed;
    }
};

template <class Real>
struct Tiling {
    int sweeps; ///< that are fused at most
    Index tiles;
    std::function<void(const FusedSweeps<Real>&)> queue;
};

template <class Real>
Tiling<Real> tileForHost(Executor& exec, GridShape shape);
template <class Real>
Tiling<Real> tileForGpu(Executor& exec, GridShape shape);

} // namespace residua::sor
