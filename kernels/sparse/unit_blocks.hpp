#pragma once

#include "kernels/sparse/matrix.hpp"

namespace residua {

/// A partition of the unknowns into blocks that seem, from the matrix's entries, to share a physical unit. One norm
/// over all unknowns would see only the largest, so the error is judged block by block.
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
    /// The largest ratio of two diagonal entries within a block, as where a coefficient changes by degrees.
    double contrast = 1;
};

/// Unknowns of two fields never share a block or a group. `fieldOf` is empty if there is only one.
UnitBlocks findUnitBlocks(const Matrix& matrix, std::span<const double> rhs, std::span<const std::uint8_t> fieldOf,
                          bool symmetric);

/// For each unknown of a nonsymmetric matrix, the binary exponent of its unit: with the columns multiplied by these,
/// each group weighs as much in the others' rows as they do in its own. The sizes of rows and columns cannot show
/// that, as a block's rows may be as much smaller as its columns are larger.
std::vector<int> unitExponents(const Matrix& matrix);

} // namespace residua
