#pragma once

#include "kernels/exec/host_pages.hpp"
#include "kernels/sparse/matrix.hpp"

#include <cmath>

namespace residua {

/// Up to this spread a system counts as well scaled, and one norm serves all its rows and unknowns.
constexpr double evenSpread = 1e3;
constexpr Index noCluster = -1;

/// A vector w that the matrix nearly annihilates, but not quite.
struct LooseMode {
    std::vector<Index> unknowns = {};
    std::vector<double> values = {};
    double hold = 0;  ///< |w| · |A w|
    double gross = 0; ///< the sum of |A| |w|
};

/// The properties of a square matrix that the error estimate needs, whatever the right-hand side. They are found once
/// for a problem.
struct Structure {
    bool symmetric = false;
    double spread = 1; ///< the largest entry over the smallest one on the diagonal; infinite if that is zero
    /// Numbers the clusters of unknowns that are coupled far more weakly to the rest than to each other, as a stiff
    /// region is, by a measure that no scaling changes: a[i][j] a[j][i] / (a[i][i] a[j][j]). An unknown on its own has
    /// noCluster, and so has a cluster with a dominant diagonal. Empty unless there are several.
    std::vector<Index> clusterOf;
    /// Sets of unknowns, coupled to no others, on which a constant can be added to any solution.
    std::vector<std::vector<Index>> floatingParts;
    /// It is a diffusion with a gain somewhere, such as a wave's, or a drift's that piles up in a well. Nothing in its
    /// entries then bounds its condition.
    bool mayTrap = false;
    std::vector<Index> partOf = {};         ///< numbers the connected parts; empty if there is one
    std::vector<LooseMode> looseModes = {}; ///< from findLooseModes(), once the fields and modes are known
    double condition = 1;                   ///< from presumedCondition(), likewise

    /// Whether all the unknowns can be judged as one block.
    bool isEven() const { return spread <= evenSpread && clusterOf.empty(); }
    /// Whether an error can leave almost no trace in the residual.
    bool mayHideError() const { return !isEven() || mayTrap || condition > 1 || !looseModes.empty(); }
};

Structure findStructure(const Matrix& matrix, bool symmetric);

/// Each row's diagonal entry, and the sums of its entries and of their magnitudes.
struct RowSums {
    explicit RowSums(const Matrix& matrix);

    /// 2 where the diagonal just balances the rest of the row.
    double weight(Index row) const { return magnitude[row] / std::abs(diagonal[row]); }
    /// Whether the diagonal is no larger than the rest, so that the row alone does not hold its unknown.
    bool mayFloat(Index row) const { return weight(row) > 1.99; }
    bool sumsToZero(Index row) const { return magnitude[row] > 0 && std::abs(sum[row]) <= 1e-14 * magnitude[row]; }

    UnsetVector<double> diagonal, sum, magnitude;
    double spread = 1; ///< as in Structure
};

} // namespace residua
