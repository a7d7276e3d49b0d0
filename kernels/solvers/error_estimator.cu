#include "kernels/solvers/error_estimator.hpp"

#include "kernels/sparse/product.cuh"

#include <cfloat>
#include <cmath>
#include <utility>

namespace residua {
namespace {

using Sketch = ErrorEstimator::Sketch;
using Moments = decltype(Sketch::all);
using Counts = decltype(Sketch::small);
using Member = ErrorEstimator::Member;
using RowShares = ErrorEstimator::RowShares;
using Shares = ErrorEstimator::Shares;
using ClusterTotals = ErrorEstimator::ClusterTotals;
constexpr int projections = ErrorEstimator::projections, squares = projections, logReaches = projections + 1;
constexpr double unitRoundoff = 0x1p-53;

/// One value's share of the projections onto seeded vectors of ±1, and of the squares.
RESIDUA_HD Moments momentsOf(Index position, double value) {
    auto bits = static_cast<std::uint32_t>(position);
    for (int round = 0; round < 3; ++round) {
        bits = bits * 0x2c1b3c6dU + 0x297a2d39U;
        bits ^= bits >> 15;
    }
    Moments sketch;
    for (int k = 0; k < projections; ++k) // by arithmetic, since a branch on random bits is mispredicted
        sketch.of[k] = (static_cast<int>(bits >> (7 + k) & 2) - 1) * value;
    sketch.of[squares] = value * value;
    return sketch;
}

RESIDUA_HD Counts ifSmall(double value, double floor) {
    Counts counts;
    for (double& count : counts.of) {
        count = fabs(value) < floor ? 1 : 0;
        floor *= 0.1;
    }
    return counts;
}

struct MomentsOfAll {
    const double* x;
    RESIDUA_HD Moments operator()(Index i) const { return momentsOf(i, x[i]); }
};

struct SmallOfAll {
    const double* x;
    double floor;
    RESIDUA_HD Counts operator()(Index i) const { return ifSmall(x[i], floor); }
};

struct SketchPiece {
    const Index* start;
    const Member* members;
    const double *x, *magnitudes, *ofFloors, *floorOfPiece;
    Sketch* sums;

    RESIDUA_HD void operator()(Index piece) const {
        Sketch sum;
        for (Index k = start[piece]; k < start[piece + 1]; ++k) {
            const Member& member = members[k];
            const double value = member.factor * x[member.position];
            sum += {momentsOf(member.position, value), ifSmall(value, floorOfPiece[piece])};
            double reach = (magnitudes[member.row] + ofFloors[member.row]) / member.entry;
            if (member.diagonal > 0)
                reach = fmin(reach, (magnitudes[member.position] + ofFloors[member.position]) / member.diagonal);
            sum.all.of[logReaches] += log(fmax(member.factor * reach, DBL_MIN));
        }
        sums[piece] = sum;
    }
};

struct SpreadFloor {
    const Index* start;
    const Member* members;
    const double* ofPiece;
    double* floors;

    RESIDUA_HD void operator()(Index piece) const {
        for (Index k = start[piece]; k < start[piece + 1]; ++k)
            floors[members[k].position] = ofPiece[piece] / members[k].factor;
    }
};

struct SharesOfRow {
    const double *x, *b, *r, *magnitudes, *floors;
    double* keptOfFloors;
    CsrView outwards;
    RowShares* kept; ///< null if there are no clusters

    RESIDUA_HD Shares operator()(Index row, double ofFloors) const {
        keptOfFloors[row] = ofFloors;
        const double magnitude = fmax(magnitudes[row] + ofFloors, DBL_MIN);
        const Shares shares{{fabs(r[row]) / magnitude}, {fabs(b[row]) / magnitude}};
        if (kept != nullptr) {
            // Where the solution has died away, nothing drives a cluster, and nothing need be left in it.
            constexpr double ofFloor = 1e-4;
            double drive = fabs(b[row]);
            for (Index k = outwards.start[row]; k < outwards.start[row + 1]; ++k)
                drive += outwards.values[k] * (fabs(x[outwards.columns[k]]) + ofFloor * floors[outwards.columns[k]]);
            kept[row] = {(x[row] < 0 ? -r[row] : r[row]) / magnitude, unitRoundoff * magnitudes[row] / magnitude,
                         drive / magnitude};
        }
        return shares;
    }
};

struct SumClusterPiece {
    const Index *start, *positions;
    const std::uint8_t* isNegative;
    const RowShares* rows;
    ClusterTotals* totals;

    RESIDUA_HD void operator()(Index piece) const {
        ClusterTotals sum;
        for (Index k = start[piece]; k < start[piece + 1]; ++k) {
            const RowShares& row = rows[positions[k]];
            sum += {fabs(row.residual) + row.rounding, row.drive, isNegative[k] != 0 ? -row.residual : row.residual,
                    row.rounding * row.rounding};
        }
        totals[piece] = sum;
    }
};

} // namespace

Shares ErrorEstimator::largestShares(const double* x, const double* b, const double* r, const Scales& scales) {
    Executor& exec = a_.executor();
    std::vector<double> floors(blockOfPiece_.size());
    std::ranges::transform(blockOfPiece_, floors.begin(), [&](Index block) { return scales.floor[block]; });
    pieceFloors_.upload(floors);
    forEach(exec, static_cast<Index>(floors.size()),
            SpreadFloor{pieceStart_.data(), members_.data(), pieceFloors_.data(), floors_.data()},
            a_.rows() / std::ssize(floors));
    multiply<true>(
        exec, a_.view(), floors_.data(),
        SharesOfRow{x, b, r, magnitudes_.data(), floors_.data(), ofFloors_.data(), outwards_.view(), rowShares_.data()},
        StoreAt<Shares>{totalShares_.data()});
    return totalShares_.read();
}

double ErrorEstimator::largestClusterResidual() const {
    if (clusters_.ofPiece.empty())
        return 0;
    // A wrong level leaves a residual of one sign, which may lie below each row's rounding and still show in the sum.
    // All of the surroundings in series hold the level about as firmly as they do a single row.
    forEach(a_.executor(), static_cast<Index>(clusters_.ofPiece.size()),
            SumClusterPiece{clusters_.pieceStart.data(), clusters_.positions.data(), clusters_.isNegative.data(),
                            rowShares_.data(), clusters_.pieceTotals.data()},
            std::int64_t{a_.rows()} / std::ssize(clusters_.ofPiece));
    std::vector<ClusterTotals> clusters(clusters_.ofPiece.back() + 1);
    for (std::size_t piece = 0; const ClusterTotals& totals : clusters_.pieceTotals.download())
        clusters[clusters_.ofPiece[piece++]] += totals;
    double largest = 0;
    for (const ClusterTotals& of : clusters)
        if (const double net = std::max(std::abs(of.residual), std::sqrt(of.roundingSquares)); of.largestDrive > 0)
            largest = std::max(largest, std::max(of.largestResidual, net / 2) / of.largestDrive);
    return largest;
}

std::vector<Sketch> ErrorEstimator::sketch(const double* x) const {
    Executor& exec = a_.executor();
    if (isEven()) {
        reduce(exec, a_.rows(), MomentsOfAll{x}, StoreAt<Moments>{&total_.data()->all});
        reduce(exec, a_.rows(), SmallOfAll{x, evenFloor_}, StoreAt<Counts>{&total_.data()->small});
        return total_.download();
    }
    const auto pieces = static_cast<Index>(blockOfPiece_.size());
    forEach(exec, pieces,
            SketchPiece{pieceStart_.data(), members_.data(), x, magnitudes_.data(), ofFloors_.data(),
                        pieceFloors_.data(), pieceSums_.data()},
            4 * std::int64_t{a_.rows()} / pieces);
    std::vector<Sketch> blocks(blocks_.size());
    for (std::size_t piece = 0; const Sketch& sum : pieceSums_.download())
        blocks[blockOfPiece_[piece++]] += sum;
    return blocks;
}

ErrorEstimator::Scales ErrorEstimator::scalesOf(const std::vector<Sketch>& sketches) const {
    // A block whose solution is zero has no relative error. It is judged against a share of the largest block in its
    // unit; or of its reach, if it is lost in the rounding of its rows; or else against less than any choice of units
    // could leave it. Multipliers are one to a block, so each may fall short of its reach as far as a hundredth of
    // what the others do.
    constexpr double ofOthers = 1e-2, lostBelow = 1e-10, ofReach = 1e-4, ofAll = 1e-45;
    std::vector<double> own, reach, largestInGroup(driven_.size());
    double multipliers = 0, logShares = 0;
    for (std::size_t k = 0; k < blocks_.size(); ++k) {
        const UnitBlocks::Block& block = blocks_[k];
        own.push_back(std::sqrt(sketches[k].all[squares] / block.size));
        reach.push_back(isEven() ? 0 : std::exp(sketches[k].all[logReaches] / block.size));
        largestInGroup[block.group] = std::max(largestInGroup[block.group], own[k]);
        if (block.isMultiplier) {
            multipliers += 1;
            logShares += std::log(std::max(own[k] / reach[k], lostBelow));
        }
    }
    const double largest = std::ranges::max(largestInGroup);
    const double ofMultiplier = multipliers > 0 ? std::min(ofReach, ofOthers * std::exp(logShares / multipliers)) : 0;
    Scales scales;
    for (std::size_t k = 0; k < blocks_.size(); ++k) {
        const UnitBlocks::Block& block = blocks_[k];
        const double group = driven_[block.group] ? std::max(largestInGroup[block.group], ofAll * largest) : largest;
        const double negligible = reach[k] * (own[k] < lostBelow * reach[k] ? ofReach
                                              : block.isMultiplier          ? ofMultiplier
                                                                            : 0);
        scales.size.push_back(std::max({own[k], ofOthers * group, negligible, DBL_MIN}));
        scales.farthest.push_back(std::max(1.0, reach[k] / scales.size[k]));
        scales.floor.push_back(ofOthers * std::max({own[k], group, negligible}));
    }
    return scales;
}

ErrorEstimator::Scales ErrorEstimator::ofSmallFields(Scales scales, const std::vector<Sketch>& sketches) const {
    // A field has a good share of the unknowns, within two decades. Where all but a few are small, the solution only
    // dies away.
    constexpr double ofBlock = 0.15, ofAll = 0.05, mostOfBlock = 0.9;
    for (std::size_t k = 0; k < blocks_.size(); ++k) {
        const Counts& below = sketches[k].small;
        const double size = blocks_[k].size;
        // A block that hardly counts in its rows may be zero, or a field that shows only near the rounding.
        const double own = std::sqrt(sketches[k].all[squares] / size);
        const bool isLost = !isEven() && own > 0 && scales.floor[k] < scales.size[k] / 2 && own < 1e-5 * scales.size[k];
        if (!isLost && below[0] > mostOfBlock * size && below[0] < size)
            continue;
        double apart = isLost ? scales.size[k] / own : 1;
        for (int decade = 0; decade + 2 < decades && !isLost; ++decade)
            if (below[decade] - below[decade + 2] >= std::max(ofBlock * size, ofAll * a_.rows()))
                apart = std::max(1.0, scales.size[k] / scales.floor[k] * std::pow(10, decade));
        scales.size[k] /= apart;
        scales.farthest[k] *= apart;
    }
    return scales;
}

double ErrorEstimator::distance(const Snapshot& from, const Snapshot& to, const Scales& scales) const {
    if (from.blocks.empty())
        return 1;
    double largest = 0;
    for (std::size_t k = 0; k < blocks_.size(); ++k) {
        double sum = 0;
        for (int p = 0; p < projections; ++p) {
            const double moved = (to.blocks[k].all[p] - from.blocks[k].all[p]) / scales.size[k];
            sum += moved * moved;
        }
        largest = std::max(largest, std::min(std::sqrt(sum / projections / blocks_[k].size), scales.farthest[k]));
    }
    return largest;
}

ErrorEstimate ErrorEstimator::estimate(const double* x, const double* b, const double* r, const Accuracy& norms) {
    if (!std::isfinite(norms.magnitude))
        return {};
    if (isEven() && !hasFallen_ && earlier_.empty()) // a start may end the run at once, and must show its small fields
        evenFloor_ = scalesOf(sketch(x)).floor.front();
    Snapshot now{norms.backwardError(), sketch(x)};
    const Scales scales = scalesOf(now.blocks), finer = ofSmallFields(scales, now.blocks);
    evenFloor_ = scales.floor.front();
    double load = 1 / norms.magnitude;
    if (!isEven()) {
        const Shares found = largestShares(x, b, r, scales);
        now.backwardError = found.residual.value;
        load = found.load.value;
    }
    now.backwardError += unitRoundoff;

    ErrorEstimate result{.backwardError = now.backwardError,
                         .residual = now.backwardError / load,
                         .ofClusters = largestClusterResidual(),
                         .sinceLast = distance(last_, now, scales),
                         .sincePinned = distance(pinned_, now, scales)};
    constexpr double enoughOfAFall = 1e3;
    double extrapolated = 0;
    for (const Snapshot& earlier : earlier_) {
        const double left = std::min(1.0, now.backwardError / earlier.backwardError);
        extrapolated = std::max(extrapolated, distance(earlier, now, scales) * left);
        result.ofSmallField = std::max(result.ofSmallField, distance(earlier, now, finer) * left);
        hasFallen_ = hasFallen_ || left < 1 / enoughOfAFall;
    }
    // An error need not move x for long, so every row must hold too; the more so for a start that the run has yet to
    // improve on.
    const double leastAmplification = isEven() ? 1 : hasFallen_ ? 1e2 : 1e7;
    result.fromResidual = std::max({result.residual, leastAmplification * now.backwardError, result.ofClusters});
    result.error = std::max(result.fromResidual, extrapolated);
    for (std::size_t k = 0; k < blocks_.size(); ++k)
        result.ofSmallField = std::max(result.ofSmallField, result.residual * (scales.size[k] / finer.size[k]));

    constexpr std::size_t mostKept = 8;
    constexpr double apart = 4;
    if (earlier_.empty() || std::abs(std::log(now.backwardError / earlier_.back().backwardError)) > std::log(apart))
        earlier_.push_back(now);
    if (earlier_.size() > mostKept)
        earlier_.pop_front();
    last_ = std::move(now);
    return result;
}

} // namespace residua
