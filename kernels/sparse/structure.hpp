#pragma once

#include "kernels/exec/host_pages.hpp"
#include "kernels/sparse/matrix.hpp"

#include <cmath>

namespace residua {

/// Up to this spread a system counts as well scaled, and one norm serves all its rows and unknowns.
constexpr double evenSpread = 1e3;
constexpr Index noCluster = -1;

/// What judging a solution must know of a square matrix, whatever the load. It is found once for a problem.
struct Structure {
    bool symmetric = false;
    double spread = 1; ///< the largest entry over the smallest one on the diagonal; infinite if that is zero
    /// Numbers the clusters of unknowns that are coupled far more weakly to the rest than to each other, as a stiff
    /// region is, by a measure that no scaling changes: a[i][j] a[j][i] / (a[i][i] a[j][j]). An unknown on its own has
    /// noCluster, and so has a cluster with a dominant diagonal. Empty unless there are several.
    std::vector<Index> clusterOf;
    /// Sets of unknowns, coupled to no others, on which a constant can be added to any solution.
    std::vector<std::vector<Index>> floatingParts;

    /// Whether all the unknowns can be judged as one block.
    bool isEven() const { return spread <= evenSpread && clusterOf.empty(); }
};

Structure findStructure(const Matrix& matrix, bool symmetric);

/// Each row's diagonal entry, the sum of its entries' magnitudes, and whether its entries sum to zero.
struct RowSums {
    explicit RowSums(const Matrix& matrix);

    /// 2 where the diagonal just balances the rest of the row.
    double weight(Index row) const { return magnitude[row] / std::abs(diagonal[row]); }

    UnsetVector<double> diagonal, magnitude;
    UnsetVector<char> sumsToZero;
    double spread = 1; ///< as in Structure
};

} // namespace residua
