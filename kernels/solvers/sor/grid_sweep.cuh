#pragma once

// One half sweep of red/black SOR on a grid, with the neighbours read in the ways that Konstantinidis and Cotronis
// (2013) compare.

#include "kernels/exec/loops.cuh"
#include "kernels/sparse/grid.hpp"

#include <cmath>

namespace residua::sor {

constexpr Index red = 0, black = 1;

/// A grid padded with zeros so that its rows and planes have odd lengths. A cell's colour is then the parity of its
/// place, and all neighbours lie at fixed distances: the sweep is one flat loop with no test for an edge.
struct PaddedGrid {
    GridShape shape;
    Index row, plane; ///< `plane` is zero for a flat grid
    Index first;      ///< the place of cell (0, 0, 0), which is even
    Index pairs;      ///< red-black pairs from `first` to the last cell, in whole warps

    static PaddedGrid of(GridShape shape) {
        const Index row = (shape.nx + 1) | 1, plane = shape.nz > 1 ? row * ((shape.ny + 1) | 1) : 0;
        const auto first = static_cast<Index>(divideUp(std::max(row, plane) + 2, 64) * 64);
        const auto pairs = static_cast<Index>(divideUp((shape.nz - 1) * plane + shape.ny * row, 64) * 32);
        return {shape, row, plane, first, pairs};
    }
    RESIDUA_HD Index places() const { return 2 * (first + pairs); }
    RESIDUA_HD Index placeOf(Index cell) const {
        return first + cell % shape.nx + cell / shape.nx % shape.ny * row + cell / shape.nx / shape.ny * plane;
    }
};

/// Where place 2 pair + colour lies in that colour's array. Interleaved, the two colours share one array.
template <bool Interleaved>
RESIDUA_HD Index storedAt(Index pair, Index colour) {
    return Interleaved ? 2 * pair + colour : pair;
}

/// A GPU writes both in one instruction, so that it never holds half-written sectors. `to` is at an even place.
template <class Real>
RESIDUA_HD void storePair(Real* to, Real first, Real second) {
#ifdef __CUDA_ARCH__
    using Pair = std::conditional_t<std::is_same_v<Real, float>, float2, double2>;
    *reinterpret_cast<Pair*>(to) = {first, second};
#else
    to[0] = first;
    to[1] = second;
#endif
}

/// The two colours' arrays.
template <class Real>
struct Colours {
    Real *reds, *blacks;
    RESIDUA_HD Real* of(Index colour) const { return colour == red ? reds : blacks; }
};

/// The arithmetic of one cell. All kernels share it, so their iterates agree to the last bit.
template <class Real>
struct Relaxation {
    Real diagonal, weight;

    Relaxation(double ofStencil, double omega)
        : diagonal(static_cast<Real>(ofStencil)), weight(static_cast<Real>(omega / ofStencil)) {}

    /// `b` is NaN where a cell is fixed or is padding.
    RESIDUA_HD Real residual(Real b, Real neighbours, Real u) const {
        const Real r = b + neighbours - diagonal * u;
        return std::isnan(b) ? 0 : r;
    }
    RESIDUA_HD Real updated(Real u, Real r) const { return u + weight * r; }
};

template <class Real, bool Interleaved, bool Solid>
struct HalfSweep {
    PaddedGrid grid;
    Index colour;
    Relaxation<Real> cell;
    const Real *b, *own, *other;
    Real* next;
    /// Interleaved, `next` is either `own` or another array, which then needs the other colour too.
    bool carriesOther = false;

    /// On a GPU the red half runs backwards, so that each half begins with what the other left in the cache.
    RESIDUA_HD Index inTurn(Index k, [[maybe_unused]] Index count) const {
#ifdef __CUDA_ARCH__
        if (colour == red)
            return count - 1 - k;
#endif
        return k;
    }
    RESIDUA_HD Index pairAt(Index k) const { return grid.first / 2 + inTurn(k, grid.pairs); }

    /// The other colour's value `distance` places from a pair's own cell.
    RESIDUA_HD Index neighbourAt(Index pair, Index distance) const {
        return storedAt<Interleaved>(pair + ((colour + distance) >> 1), 1 - colour);
    }
    RESIDUA_HD Real load(Index stored) const { return other[stored]; }
    /// A GPU lets b leave the cache first, which keeps more of u there.
    RESIDUA_HD Real rhs(Index stored) const {
#ifdef __CUDA_ARCH__
        return __ldcs(b + stored);
#else
        return b[stored];
#endif
    }

    /// All that a cell's update reads.
    struct Inputs {
        Real u, b, neighbours;
        Real carried; ///< the pair's other cell
    };
    RESIDUA_HD Inputs ownInputs(Index pair) const {
        const Index i = storedAt<Interleaved>(pair, colour);
        return {own[i], rhs(i), 0, Interleaved && carriesOther ? other[i ^ 1] : 0};
    }

    /// Returns the square of the cell's residual before the update.
    RESIDUA_HD Sums<1> relax(Index pair, Inputs in) const {
        const Index i = storedAt<Interleaved>(pair, colour);
        const Real r = cell.residual(in.b, in.neighbours, in.u);
        if (Interleaved && carriesOther)
            storePair(next + i, cell.updated(in.u, r), in.carried);
        else
            next[i] = cell.updated(in.u, r);
        return {{static_cast<double>(r) * r}};
    }

    template <class Source>
    RESIDUA_HD Real alongAxis(const Source& source, Index pair, Index distance) const {
        return source.load(neighbourAt(pair, -distance)) + source.load(neighbourAt(pair, distance));
    }

    template <class Source>
    RESIDUA_HD Inputs inputs(const Source& source, Index pair) const {
        Inputs in = ownInputs(pair);
        in.neighbours = alongAxis(source, pair, 1) + alongAxis(source, pair, grid.row);
        if (Solid)
            in.neighbours += alongAxis(source, pair, grid.plane);
        return in;
    }

    RESIDUA_HD Sums<1> operator()(Index k) const { return relax(pairAt(k), inputs(*this, pairAt(k))); }
};

#ifdef __CUDACC__

template <class Real>
struct TextureSource {
    cudaTextureObject_t texture;

    __device__ Real load(Index stored) const {
        if constexpr (std::is_same_v<Real, float>) {
            return tex1Dfetch<float>(texture, stored);
        } else {
            const int2 halves = tex1Dfetch<int2>(texture, stored);
            return __hiloint2double(halves.y, halves.x);
        }
    }
};

/// A texture over a buffer, for as long as the result lives.
/// Null if the card refuses: a texture has a greatest length, and a stricter alignment than an allocation is promised.
template <class Real>
std::shared_ptr<cudaTextureObject_t> textureOver(const Buffer<Real>& buffer) {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear.devPtr = buffer.data();
    resource.res.linear.desc = cudaCreateChannelDesc<std::conditional_t<std::is_same_v<Real, float>, float, int2>>();
    resource.res.linear.sizeInBytes = buffer.bytes();
    const cudaTextureDesc sampling{};
    cudaTextureObject_t texture = 0;
    const cudaError_t status = cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    if (status == cudaErrorInvalidValue) {
        cudaGetLastError();
        return nullptr;
    }
    checkCuda(status);
    return {new cudaTextureObject_t(texture), [](const cudaTextureObject_t* made) {
                cudaDestroyTextureObject(*made);
                delete made;
            }};
}

/// A thread reads for so many cells before it writes any, to keep more loads in flight.
constexpr int cellsAtOnce = 2;

/// The pairs, laid out in lines of `width`. A thread takes `height` of them, one below the other.
struct Strips {
    Index width, height, count;

    /// Interleaved, half of each load is not wanted, and the L2 cache cannot deliver all that the neighbours need. So a
    /// line is as long as the way to the farthest neighbour, which the L1 cache then has from the line before.
    static Strips of(const PaddedGrid& grid, bool interleaved) {
        const Index warps = (std::max(grid.row, grid.plane) / 2 + cuda::warpLanes / 2) / cuda::warpLanes;
        const Index width = interleaved ? std::max(warps, 1) * cuda::warpLanes : cuda::blockThreads;
        const Index height = interleaved ? 4 * cellsAtOnce : cellsAtOnce;
        return {width, height, static_cast<Index>(divideUp(grid.pairs, std::int64_t{width} * height)) * width};
    }
};

template <class Sweep, class Source, class Finish>
__global__ void __launch_bounds__(cuda::blockThreads, 6)
    sweepThrough(cuda::Pass pass, Sweep sweep, Strips strips, Source source, Finish finish) {
    if (pass.halted())
        return;
    const unsigned pairs = sweep.grid.pairs, width = strips.width;
    cuda::GridSum<Sums<1>> sum;
    for (unsigned strip = cuda::threadIndex(); strip < strips.count; strip += cuda::threadCount()) {
        unsigned first = strip / width * width * strips.height + strip % width;
        for (int line = 0; line < strips.height && first < pairs; line += cellsAtOnce, first += cellsAtOnce * width) {
            typename Sweep::Inputs in[cellsAtOnce];
#pragma unroll
            for (int k = 0; k < cellsAtOnce; ++k)
                in[k] = sweep.inputs(source, sweep.pairAt(min(first + k * width, pairs - 1)));
#pragma unroll
            for (int k = 0; k < cellsAtOnce; ++k)
                if (first + k * width < pairs)
                    sum.value += sweep.relax(sweep.pairAt(first + k * width), in[k]);
        }
    }
    sum.finish(pass, finish);
}

/// A block stages the other colour of a tile, with a rim, in shared memory. The planes above and below are not staged.
/// All of a tile's loads are asked for before the barrier, so that their waits overlap.
template <class Real, bool Interleaved, bool Solid, class Finish>
__global__ void __launch_bounds__(cuda::blockThreads, 2)
    sweepThroughTiles(cuda::Pass pass, HalfSweep<Real, Interleaved, Solid> sweep, Finish finish) {
    if (pass.halted())
        return;
    constexpr int cellsEach = 6; // a tall tile has little rim
    constexpr int across = cuda::warpLanes, warps = cuda::blockThreads / across, down = cellsEach * warps;
    constexpr int staged = (down + 2) * (across + 1), stagedEach = divideUp(staged, cuda::blockThreads);
    __shared__ Real tile[down + 2][across + 1];
    const PaddedGrid& grid = sweep.grid;
    const Index end = grid.first + 2 * grid.pairs;
    const auto tilesAcross = static_cast<Index>(divideUp(grid.row, 2 * across));
    const auto tiles = static_cast<Index>(tilesAcross * divideUp(divideUp(2 * grid.pairs, grid.row), down));
    const int j = threadIdx.x % across, top = threadIdx.x / across, shift = (top + sweep.colour) & 1;

    cuda::GridSum<Sums<1>> sum;
    for (Index turn = blockIdx.x; turn < tiles; turn += gridDim.x) {
        const Index t = sweep.inTurn(turn, tiles);
        const Index left = t % tilesAcross * 2 * across, corner = grid.first + t / tilesAcross * down * grid.row + left;
        const auto placeIn = [&](int y) { return corner + y * grid.row + 2 * j + shift; };
        const auto isCell = [&](int y) { return left + 2 * j + shift < grid.row && placeIn(y) < end; };
        // Each row of the tile holds 33 cells of the other colour, from the first that is not left of column -1.
        Real loaded[stagedEach];
#pragma unroll
        for (int k = 0; k < stagedEach; ++k) {
            const int slot = threadIdx.x + k * cuda::blockThreads;
            const Index rim = corner + (slot / (across + 1) - 1) * grid.row - 1;
            const Index place = rim + ((rim + sweep.colour + 1) & 1) + 2 * (slot % (across + 1));
            const bool wanted = slot < staged && place < end + grid.row;
            loaded[k] = wanted ? sweep.load(storedAt<Interleaved>(place >> 1, 1 - sweep.colour)) : 0;
        }
        decltype(sweep.ownInputs(0)) in[cellsEach];
#pragma unroll
        for (int k = 0; k < cellsEach; ++k) {
            const Index pair = (isCell(top + k * warps) ? placeIn(top + k * warps) : grid.first) >> 1;
            in[k] = sweep.ownInputs(pair);
            if (Solid)
                in[k].neighbours = sweep.alongAxis(sweep, pair, grid.plane);
        }
#pragma unroll
        for (int k = 0; k < stagedEach; ++k)
            if (const int slot = threadIdx.x + k * cuda::blockThreads; slot < staged)
                tile[slot / (across + 1)][slot % (across + 1)] = loaded[k];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < cellsEach; ++k) {
            const int y = top + k * warps;
            const Real flat = (tile[y + 1][j] + tile[y + 1][j + 1]) + (tile[y][j + shift] + tile[y + 2][j + shift]);
            in[k].neighbours = Solid ? flat + in[k].neighbours : flat;
            if (isCell(y))
                sum.value += sweep.relax(placeIn(y) >> 1, in[k]);
        }
        __syncthreads();
    }
    sum.finish(pass, finish);
}

#endif

} // namespace residua::sor
