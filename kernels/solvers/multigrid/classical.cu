// Classical coarsening. The interpolation is a product of two sparse matrices (Li, Sjögreen and Yang, 2021), so that
// one text serves both devices.

#include "kernels/exec/atomics.cuh"
#include "kernels/exec/scan.hpp"
#include "kernels/solvers/multigrid/coarsening.hpp"
#include "kernels/sparse/csr_filter.cuh"

#include <cmath>
#include <utility>

namespace residua {
namespace {

/// A point's claim to be coarse: the number of points that depend on it, above seeded bits that no other point has.
using CoarseClaim = std::uint64_t;
constexpr CoarseClaim fine = 0, coarse = ~CoarseClaim{0};

struct CountDependent {
    const Index* columns;
    Index* dependents;
    RESIDUA_HD void operator()(Index k) const { fetchAdd(dependents + columns[k], 1); }
};

struct StakeCoarseClaim {
    CsrView strong;
    const Index* dependents; ///< with itself
    CoarseClaim* claims;
    RESIDUA_HD void operator()(Index point) const {
        const auto tieBreak = static_cast<std::uint32_t>(point) * 0x9e3779b1U;
        claims[point] = dependents[point] > 1 ? CoarseClaim{static_cast<std::uint32_t>(dependents[point])} << 32 |
                                                    (tieBreak ^ tieBreak >> 16) * 0x85ebca6bU
                                              : fine;
    }
};

RESIDUA_HD bool isUndecided(CoarseClaim claim) {
    return claim != fine && claim != coarse;
}

/// Of two undecided neighbours, the one with the lower claim has lost this round.
struct Compete {
    CsrView strong;
    const CoarseClaim* claims;
    int* lostIn;
    int round;
    RESIDUA_HD void operator()(Index point) const {
        const CoarseClaim own = claims[point];
        for (Index k = strong.start[point]; k < strong.start[point + 1] && isUndecided(own); ++k)
            if (const Index other = strong.columns[k]; other != point && isUndecided(claims[other]))
                post(lostIn + (claims[other] < own ? other : point), round);
    }
};

/// A point that has not lost is coarse, and one that depends on such a point is fine. Returns 1 for any other.
struct Decide {
    CsrView strong;
    const CoarseClaim* claims;
    const int* lostIn;
    int round;
    CoarseClaim* next;
    RESIDUA_HD bool wins(Index point) const { return isUndecided(claims[point]) && lostIn[point] != round; }
    RESIDUA_HD Largest<int> operator()(Index point) const {
        CoarseClaim claim = wins(point) ? coarse : claims[point];
        for (Index k = strong.start[point]; k < strong.start[point + 1] && isUndecided(claim); ++k)
            claim = wins(strong.columns[k]) ? fine : claim;
        next[point] = claim;
        return {isUndecided(claim) ? 1 : 0};
    }
};

/// PMIS. Returns each coarse point's number, with `none` for a fine one, and then their count.
std::pair<Buffer<Index>, Index> pickCoarsePoints(Executor& exec, const DeviceCsr& strong) {
    const Index n = strong.rows;
    auto counts = Buffer<Index>::zeros(exec, n + 1);
    forEach(exec, strong.entries(), CountDependent{strong.columns.data(), counts.data()});
    Buffer<CoarseClaim> claims(exec, n), next(exec, n);
    forEach(exec, n, StakeCoarseClaim{strong.view(), counts.data(), claims.data()});
    const auto lostIn = Buffer<int>::zeros(exec, n);
    for (int round = 1, undecided = 1; undecided != 0; ++round) {
        forEach(exec, n, Compete{strong.view(), claims.data(), lostIn.data(), round}, strong.rowCost());
        undecided =
            sumOf(exec, n, Decide{strong.view(), claims.data(), lostIn.data(), round, next.data()}, strong.rowCost())
                .value;
        claims.swap(next);
    }
    Index* number = counts.data();
    const CoarseClaim* claim = claims.data();
    forEach(exec, n, [=] RESIDUA_HD(Index point) { number[point] = claim[point] == coarse ? 1 : 0; });
    const auto count = static_cast<Index>(countsToStarts(exec, counts));
    forEach(exec, n, [=] RESIDUA_HD(Index point) {
        number[point] = claim[point] == coarse ? number[point] : Prolongation::none;
    });
    return {std::move(counts), count};
}

/// A coarse point reaches itself, and a fine one its strong coarse neighbours.
struct ReachesCoarse {
    const Index* coarseOf;
    RESIDUA_HD bool operator()(Index row, Index column, double /*value*/) const {
        return (coarseOf[column] != Prolongation::none) & ((coarseOf[row] == Prolongation::none) | (row == column));
    }
};

/// Renumbers the columns of such a row, and sums it.
struct FinishReach {
    CsrView reach;
    const Index* coarseOf;
    double* sums;
    RESIDUA_HD void operator()(Index row) const {
        double sum = 0;
        for (Index k = reach.start[row]; k < reach.start[row + 1]; ++k) {
            reach.columns[k] = coarseOf[reach.columns[k]];
            reach.values[k] = coarseOf[row] != Prolongation::none ? 1 : reach.values[k];
            sum += reach.values[k];
        }
        sums[row] = sum;
    }
};

/// A fine point takes from its coarse neighbours, and from those of its fine neighbours, each of which shares its
/// entry among them and the point itself. This writes how much of each neighbour's reach that makes.
struct WeighNeighbours {
    CsrView strong;
    const Index* coarseOf;
    const double *lumped, *reachSums;
    double* weights; ///< in the pattern of `strong`

    /// Zero in a row too long to search.
    RESIDUA_HD double entry(Index row, Index column) const {
        constexpr Index longest = 256;
        double found = 0;
        for (Index k = strong.start[row]; k < strong.start[row + 1] && strong.length(row) <= longest; ++k)
            found = strong.columns[k] == column ? strong.values[k] : found;
        return found;
    }

    RESIDUA_HD void operator()(Index row) const {
        const Index begin = strong.start[row], end = strong.start[row + 1];
        if (coarseOf[row] != Prolongation::none) {
            for (Index k = begin; k < end; ++k)
                weights[k] = strong.columns[k] == row ? 1 : 0;
            return;
        }
        double own = lumped[row];
        for (Index k = begin; k < end; ++k) {
            const Index other = strong.columns[k];
            weights[k] = other == row ? 0 : strong.values[k];
            if (other == row || coarseOf[other] != Prolongation::none)
                continue;
            const double back = entry(other, row), total = reachSums[other] + back;
            weights[k] = reachSums[other] != 0 && total != 0 ? strong.values[k] / total : 0;
            own += weights[k] != 0 ? weights[k] * back : strong.values[k];
        }
        for (Index k = begin; k < end; ++k)
            weights[k] = own * lumped[row] > 0 ? -weights[k] / own : 0;
    }
};

struct IsNotZero {
    RESIDUA_HD bool operator()(Index /*row*/, Index /*column*/, double value) const { return value != 0; }
};

/// Keeps a row's few largest weights, scaled to the whole row's sum, and zeroes the others.
struct Truncate {
    static constexpr int most = 4;
    static constexpr double least = 0.11; ///< of the largest
    CsrView p;
    RESIDUA_HD void operator()(Index row) const {
        const Index begin = p.start[row], end = p.start[row + 1];
        double sum = 0, kept = 0;
        for (Index k = begin; k < end; ++k)
            sum += p.values[k];
        Index next = begin;
        for (; next < end && next < begin + most; ++next) {
            Index best = next;
            for (Index k = next + 1; k < end; ++k)
                best = fabs(p.values[k]) > 1.000001 * fabs(p.values[best]) ? k : best; // rounding must not break ties
            const Index column = p.columns[best];
            const double value = p.values[best];
            if (next > begin && fabs(value) < least * fabs(p.values[begin]))
                break;
            p.columns[best] = p.columns[next];
            p.values[best] = p.values[next];
            p.columns[next] = column;
            kept += p.values[next] = value;
        }
        for (Index k = begin; k < end; ++k)
            p.values[k] = k < next && kept != 0 ? p.values[k] * (sum / kept) : 0;
    }
};

Prolongation interpolateConstant(Executor& exec, const DeviceCsr& a, const Buffer<double>& diagonal, double threshold) {
    const auto [strong, lumped] = findStrength(exec, a, diagonal, threshold, false);
    auto [coarseOf, count] = pickCoarsePoints(exec, strong);

    DeviceCsr reach = filterEntries(exec, strong, ReachesCoarse{coarseOf.data()});
    if (count == 0 || reach.entries() == strong.entries())
        return {};
    reach.cols = count;
    const Buffer<double> reachSums(exec, a.rows);
    forEach(exec, a.rows, FinishReach{reach.view(), coarseOf.data(), reachSums.data()}, reach.rowCost());

    const DeviceCsr weights{a.rows, a.cols, strong.start.borrow(), strong.columns.borrow(),
                            Buffer<double>(exec, strong.entries())};
    forEach(exec, a.rows,
            WeighNeighbours{strong.view(), coarseOf.data(), lumped.data(), reachSums.data(), weights.values.data()},
            strong.rowCost() * strong.rowCost());
    DeviceCsr p = multiply(exec, filterEntries(exec, weights, IsNotZero{}), reach);
    forEach(exec, a.rows, Truncate{p.view()}, 4 * p.rowCost());
    DeviceCsr kept = filterEntries(exec, p, IsNotZero{});
    return {kept.entries() == p.entries() ? std::move(p) : std::move(kept), {}, std::move(coarseOf)};
}

} // namespace

/// With its columns scaled by the mode, the matrix has the constant for one, and so has the next level.
Prolongation classicalCoarsening(Executor& exec, const DeviceCsr& a, const Buffer<double>& diagonal, const Modes& modes,
                                 double threshold) {
    if (modes.values.empty())
        return interpolateConstant(exec, a, diagonal, threshold);
    const DeviceCsr scaled{a.rows, a.cols, a.start.borrow(), a.columns.borrow(), a.values.clone()};
    const double* mode = modes.values.data();
    const CsrView s = scaled.view();
    forEach(exec, a.entries(), [=] RESIDUA_HD(Index k) { s.values[k] *= mode[s.columns[k]]; });
    Prolongation prolongation = interpolateConstant(exec, scaled, diagonalOf(exec, scaled), threshold);
    const CsrView p = prolongation.matrix.view();
    forEach(exec, p.rows, [=] RESIDUA_HD(Index row) {
        for (Index k = p.start[row]; k < p.start[row + 1]; ++k)
            p.values[k] *= mode[row];
    });
    return prolongation;
}

} // namespace residua
