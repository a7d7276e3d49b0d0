#pragma once

// Vectors that a square matrix annihilates, but for the rounding of its entries. Every test is relative to the entries
// that it sums, so that no unit, penalty or mere ill-conditioning passes for a null vector.

#include "engine/model/problem.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

struct NullVectors {
    std::vector<double> right; ///< A v = 0
    std::vector<double> left;  ///< Aᵀw = 0, so that a solution needs wᵀb = 0; empty if it is not known
    /// Whether `left` has a share of every left null vector, so that a load that balances along it balances altogether.
    bool isGeneric = false;
};

/// Tries the combinations of the near-null space's modes, the constants on floating parts, and a constant on each field
/// or on the rows with a zero diagonal. Prefers one that the load drives. It costs a few products.
std::optional<NullVectors> nullVectorsAmongCandidates(const Problem& problem);

/// Whether the diagonal dominates all rows, or all columns, and each leans on one in which it does so strictly.
bool isProvedRegular(const Problem& problem);

/// By inverse iteration, on a factorisation. `isKnownSingular` waives the proof that rounding explains the residual.
std::optional<NullVectors> nullVectorsByFactorising(const Problem& problem, bool isKnownSingular, TaskControl& control);

} // namespace residua
