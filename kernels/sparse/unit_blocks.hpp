#pragma once

#include "kernels/sparse/matrix.hpp"

namespace residua {

/// The largest entry over the smallest one on the diagonal; infinite if that is zero.
double scaleSpread(const Matrix& matrix);
/// Up to this spread a system counts as well scaled, and one norm serves all its rows and unknowns.
constexpr double evenSpread = 1e3;

/// A system's unknowns, sorted by what its entries tell of their units. One norm over all of them would see only the
/// largest, so the error is judged block by block.
struct UnitBlocks {
    /// Coupled unknowns whose diagonal entries are alike. A penalty row or a multiplier is a block by itself.
    struct Block {
        Index size = 0;
        /// Blocks that enter each other's equations as their own unknowns do share a unit, and a group.
        Index group = 0;
        bool isMultiplier = false; ///< its diagonal is zero
    };

    std::vector<Index> blockOf; ///< for each unknown
    std::vector<Block> blocks;
    /// For each group, whether a load or another group acts on it. If not, its solution is zero.
    std::vector<bool> driven;
};

UnitBlocks findUnitBlocks(const Matrix& matrix, std::span<const double> rhs, bool symmetric);

constexpr Index noCluster = -1;
/// Numbers the clusters of unknowns that are coupled far more weakly to the rest than to each other, as a stiff region
/// is, by a measure that no scaling changes: a[i][j] a[j][i] / (a[i][i] a[j][j]). An unknown on its own has noCluster,
/// and so has a cluster with a dominant diagonal.
/// Empty unless there are several.
std::vector<Index> findClusters(const Matrix& matrix, bool symmetric);

/// For each unknown of a nonsymmetric matrix, the binary exponent of its unit: with the columns multiplied by these,
/// each group weighs as much in the others' rows as they do in its own. The sizes of rows and columns cannot show
/// that, as a block's rows may be as much smaller as its columns are larger.
std::vector<int> unitExponents(const Matrix& matrix);

} // namespace residua
