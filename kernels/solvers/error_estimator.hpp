#pragma once

#include "kernels/exec/sums.hpp"
#include "kernels/solvers/accuracy.hpp"
#include "kernels/sparse/operator.hpp"
#include "kernels/sparse/structure.hpp"
#include "kernels/sparse/unit_blocks.hpp"

#include <deque>

namespace residua {

/// What an ErrorEstimator must know of a system that is badly scaled or falls into clusters, in the numbering of the
/// matrix that the method sees.
struct Units {
    UnitBlocks blocks;
    const Matrix* matrix = nullptr;
    /// The factors that turn the unknowns into the user's; empty if they are all alike.
    std::vector<double> factors;
    std::vector<Index> clusterOf; ///< as in Structure
};

/// Estimates the relative error of a run's iterates, in the 2-norm of each block of unknowns that share a unit.
///
/// How far x has moved since an earlier iterate is nearly that iterate's error. The estimate is this distance times the
/// share of that iterate's backward error which is left, for the least favourable of the last few. Distances come from
/// a few random projections of x (Johnson and Lindenstrauss, 1984), so no iterate is stored.
///
/// The backward error of a badly scaled system is componentwise, which no choice of units changes (Oettli and Prager,
/// 1964). Where x is nearly zero it is relative to the size of x nearby (after Arioli, Demmel and Duff, 1989).
///
/// A cluster that its surroundings hold only weakly can lie at a wrong level with a tiny backward error, and need not
/// move for long. So each cluster's residual is also held against what drives it: its load and its couplings outwards.
class ErrorEstimator {
public:
    /// With no `units` the system is well scaled. `order` has the unknown at each position of a's vectors, or is empty.
    ErrorEstimator(const Operator<double>& a, const Units* units, const Buffer<Index>& order, bool startsFromZero);

    /// Where the caller is to write |A||x| + |b| before each estimate; null if that is not needed.
    double* magnitudes() const { return magnitudes_.data(); }

    /// For an x and its r = b - Ax, in the executor's memory. `norms` are theirs.
    ErrorEstimate estimate(const double* x, const double* b, const double* r, const Accuracy& norms);
    /// Makes the last estimate's x the one that ErrorEstimate::sincePinned refers to.
    void pin() { pinned_ = last_; }

    static constexpr int projections = 6, decades = 8;
    /// Sums over a block.
    struct Sketch {
        /// The projections of x, then the sum of its squares, then that of the logarithms of its reaches.
        Sums<projections + 2> all;
        Sums<decades> small; ///< the counts of the values below the block's floor, a tenth of it, and so on

        RESIDUA_HD Sketch& operator+=(const Sketch& other) {
            all += other.all;
            small += other.small;
            return *this;
        }
    };

    /// An unknown, and a row that it weighs in. That row's magnitude over the entry is the unknown's reach: the size
    /// at which it would matter there, or in its own row if that is less.
    struct Member {
        Index position, row;
        double factor, entry, diagonal;
    };

    /// Over a row's magnitude: its residual with the sign of its unknown, its own rounding, and what drives it.
    struct RowShares {
        double residual, rounding, drive;
    };
    struct ClusterTotals {
        double largestResidual = 0, largestDrive = 0, residual = 0, roundingSquares = 0;
        RESIDUA_HD ClusterTotals& operator+=(const ClusterTotals& other) {
            largestResidual = largestResidual < other.largestResidual ? other.largestResidual : largestResidual;
            largestDrive = largestDrive < other.largestDrive ? other.largestDrive : largestDrive;
            residual += other.residual;
            roundingSquares += other.roundingSquares;
            return *this;
        }
    };
    /// The largest shares that the residual and the load have of a row's magnitude.
    struct Shares {
        Largest<double> residual, load;
        RESIDUA_HD Shares& operator+=(const Shares& other) {
            residual += other.residual;
            load += other.load;
            return *this;
        }
    };

private:
    struct Snapshot {
        double backwardError = 0;
        std::vector<Sketch> blocks;
    };
    /// For each block, the root mean square that its error is relative to, the least that its unknowns count for in a
    /// backward error, and the largest relative distance that such an error can stand for.
    struct Scales {
        std::vector<double> size, floor, farthest;
    };

    void placeBlocks(const Units& units, const std::vector<Index>& positionOf);
    void placeClusters(const Units& units, const std::vector<Index>& positionOf);
    Shares largestShares(const double* x, const double* b, const double* r, const Scales& scales);
    /// Of the rows that largestShares() last saw.
    double largestClusterResidual() const;
    std::vector<Sketch> sketch(const double* x) const;
    Scales scalesOf(const std::vector<Sketch>& sketches) const;
    /// With the size of each block that holds a small field beside a large one taken from the small one.
    Scales ofSmallFields(Scales scales, const std::vector<Sketch>& sketches) const;
    double distance(const Snapshot& from, const Snapshot& to, const Scales& scales) const;
    bool isEven() const { return members_.empty(); }

    const Operator<double>& a_;
    std::vector<UnitBlocks::Block> blocks_;
    std::vector<bool> driven_;
    std::vector<Index> blockOfPiece_;
    /// The members lie block by block, in pieces that one thread sums.
    Buffer<Member> members_;
    Buffer<Index> pieceStart_;
    Buffer<Sketch> pieceSums_;
    Buffer<double> pieceFloors_, floors_, magnitudes_;
    /// |A| times the floors of the last estimate. It gives a size to rows in which everything is zero.
    Buffer<double> ofFloors_;
    Buffer<Sketch> total_;
    Buffer<Shares> totalShares_;

    struct Clusters {
        std::vector<Index> ofPiece;
        Buffer<Index> pieceStart, positions;
        Buffer<std::uint8_t> isNegative; ///< whether the diagonal is, at each of the positions
        Buffer<ClusterTotals> pieceTotals;
    } clusters_;
    DeviceCsr outwards_; ///< the magnitudes of the entries that lead out of a cluster
    Buffer<RowShares> rowShares_;

    double evenFloor_ = 0; ///< floors_ for a well-scaled system
    bool hasFallen_;       ///< far enough for the run to have shown how its error and its residual relate
    std::deque<Snapshot> earlier_;
    Snapshot last_, pinned_;
};

} // namespace residua
