// Fused sweeps on the CPU. The grid is cut along y into bands, which lose a line on either side with each half sweep;
// then the seams between them, which gain those lines, catch up. Within a tile each half sweep follows one line and one
// plane behind the one before, while the cells are in the cache. No cell is computed twice.

#include "kernels/exec/cache_line.hpp"
#include "kernels/solvers/sor/fused_sweeps.hpp"

#include <bit>
#include <span>

/// RESIDUA_SIMD with AVX-512 as well, which pays here because the cells are in the cache.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define RESIDUA_WIDE_SIMD __attribute__((flatten, target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define RESIDUA_WIDE_SIMD
#endif

namespace residua::sor {
namespace {

using StageSquares = Sums<2 * mostFusedSweeps>;

/// Lines [first, end) at the first half sweep. The ends then move by their slopes.
struct Trapezium {
    Index first, firstSlope, end, endSlope;
};

/// Tile 2k is band k, and tile 2k + 1 the seam after it. The shape alone fixes them, and so the order of the sums.
struct Bands {
    Index lines, count;
    Index overhang; ///< an outer band shrinks on one side only, so it is thinner by this much to take the same time

    /// Seams must not touch, and a power of two shares out evenly among most numbers of cores.
    Bands(GridShape shape, int sweeps)
        : lines(shape.ny), count(std::clamp(lines / (4 * sweeps - 1), 1, 64)), overhang(sweeps - 1) {
        if (count > 16)
            count = static_cast<Index>(std::bit_floor(static_cast<unsigned>(count)));
    }

    Index tiles() const { return 2 * count - 1; }
    Index edge(Index band) const {
        return std::clamp(static_cast<Index>(std::int64_t{lines + 2 * overhang} * band / count) - overhang, 0, lines);
    }
    Trapezium tile(Index number) const {
        const Index first = edge(number / 2), end = edge(number / 2 + 1);
        return number % 2 == 0 ? Trapezium{first, first > 0 ? 1 : 0, end, end < lines ? -1 : 0}
                               : Trapezium{end, -1, end, 1};
    }
};

/// Asks for a coming plane a little at a time, so that it arrives while the later half sweeps work in the cache.
/// Without it the first two wait for memory, and the others leave it idle.
template <class Real>
struct Lookahead {
    std::span<const Real* const> arrays;
    Index pair = 0, end = 0;

    void fetchSome() {
        if (pair >= end)
            return;
        for (const Real* array : arrays)
            __builtin_prefetch(array + pair, 0, intoSecondLevel);
        pair += inCacheLine<Real>;
    }
};

/// Sums the squares over pairs [begin, end). The vectors start on a cache line, so that no store straddles two.
template <class Real, bool Solid>
RESIDUA_WIDE_SIMD double sweepPairs(Index begin, Index end, const HalfSweep<Real, false, Solid> sweep,
                                    Lookahead<Real>& ahead) {
    constexpr Index inLine = inCacheLine<Real>, betweenFetches = 4 * inLine;
    Index k = begin;
    double squares = 0;
    for (; k < end && k % inLine != 0; ++k)
        squares += sweep(k)[0];
    if constexpr (Solid) {
        double partial[inLine] = {};
        for (; end - k >= betweenFetches; k += betweenFetches) {
            ahead.fetchSome();
            for (Index line = k; line < k + betweenFetches; line += inLine)
#pragma omp simd
                for (Index lane = 0; lane < inLine; ++lane)
                    partial[lane] += sweep(line + lane)[0];
        }
        for (const double part : partial)
            squares += part;
    }
#pragma omp simd reduction(+ : squares)
    for (Index rest = k; rest < end; ++rest)
        squares += sweep(rest)[0];
    return squares;
}

/// One half sweep of places [first, end), counted from the grid's first.
template <bool Solid, class Real>
double sweepPlaces(const FusedSweeps<Real>& fused, int stage, Index first, Index end, Lookahead<Real>& ahead) {
    const Index colour = stage % 2 == 0 ? black : red;
    const HalfSweep<Real, false, Solid> sweep{fused.grid,
                                              colour,
                                              fused.cell,
                                              fused.b.of(colour),
                                              (stage < 2 ? fused.from : fused.to).of(colour),
                                              (stage < 1 ? fused.from : fused.to).of(1 - colour),
                                              fused.to.of(colour)};
    return sweepPairs((first + 1 - colour) / 2, (end + 1 - colour) / 2, sweep, ahead);
}

template <class Real>
StageSquares sweepTile(const FusedSweeps<Real>& fused, Trapezium tile) {
    constexpr Index placesAtOnce = 4096, planesAhead = 2;
    const PaddedGrid& grid = fused.grid;
    const bool seam = tile.endSlope > 0;
    const Index lines = tile.end + (1 + tile.endSlope) * fused.stages - tile.first;
    const Index passes = std::max(1, lines / std::max(1, placesAtOnce / grid.row));
    const auto linesAtOnce = static_cast<Index>(divideUp(lines, passes));
    const Index widening = seam ? fused.stages - 1 : 0;
    const auto sweep = grid.shape.nz > 1 ? sweepPlaces<true, Real> : sweepPlaces<false, Real>;
    // A seam reads next to nothing of `from`.
    const Real* const arrays[] = {fused.b.reds,    fused.b.blacks,  fused.to.reds,
                                  fused.to.blacks, fused.from.reds, fused.from.blacks};
    StageSquares squares;
    for (Index line = tile.first; line < tile.first + lines; line += linesAtOnce)
        for (Index front = 0; front < grid.shape.nz + fused.stages - 1; ++front) {
            Lookahead<Real> ahead{std::span(arrays).first(seam ? 4 : 6)};
            if (const Index z = front + planesAhead; z < grid.shape.nz) {
                const auto pairAt = [&](Index y) { return (grid.first + z * grid.plane + y * grid.row) / 2; };
                ahead.pair = pairAt(std::max(line - fused.stages + 1, tile.first - widening));
                ahead.end = pairAt(std::min(line + linesAtOnce, tile.end + widening));
            }
            for (int stage = std::max(0, front - grid.shape.nz + 1); stage < fused.stages && stage <= front; ++stage) {
                const Index first = std::max(line - stage, tile.first + stage * tile.firstSlope);
                const Index end = std::min(line + linesAtOnce - stage, tile.end + stage * tile.endSlope);
                const Index plane = (front - stage) * grid.plane;
                if (first < end)
                    squares.of[stage] += sweep(fused, stage, plane + first * grid.row, plane + end * grid.row, ahead);
            }
        }
    return squares;
}

template <class Real>
void travel(const FusedSweeps<Real>& fused, Bands bands) {
    for (const Index seams : {0, 1})
        host::forChunks(bands.count - seams, std::int64_t{fused.grid.pairs} * fused.stages, [&](std::int64_t chunk) {
            const auto tile = static_cast<Index>(2 * chunk + seams);
            const StageSquares squares = sweepTile(fused, bands.tile(tile));
            for (int sweep = 0; sweep < fused.stages / 2; ++sweep)
                fused.report(sweep, tile, squares[2 * sweep], squares[2 * sweep + 1]);
        });
}

} // namespace

template <class Real>
Tiling<Real> tileForHost(Executor& exec, GridShape shape) {
    // A solid grid has fewer lines to share out, and fewer sweeps allow thinner bands.
    const int sweeps = shape.nz > 1 ? 4 : mostFusedSweeps;
    const Bands bands(shape, sweeps);
    return {sweeps, bands.tiles(), [&exec, bands](const FusedSweeps<Real>& fused) {
                if (!haltedOnHost(exec))
                    travel(fused, bands);
            }};
}

template Tiling<double> tileForHost(Executor&, GridShape);
template Tiling<float> tileForHost(Executor&, GridShape);

} // namespace residua::sor
