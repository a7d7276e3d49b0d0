#pragma once

// A system in two by two blocks, on the host.

#include "kernels/solvers/system.hpp"

#include <array>
#include <vector>

namespace residua {

/// The unknowns of the first block and of the second, each ascending. The second has the fields whose diagonal is
/// mostly zero or of the other sign, or else the last field. With no fields it has the rows whose diagonal is zero.
using BlockSplit = std::array<std::vector<Index>, 2>;
BlockSplit splitInTwo(const LinearSystem& system);

/// Block [i][j] has the rows of part i and the columns of part j.
std::array<std::array<Matrix, 2>, 2> takeBlocks(const Matrix& matrix, const BlockSplit& split);

/// Whether the second diagonal block is empty, and the constraints are so short that augmentation() stays sparse.
bool canAugment(const std::array<std::array<Matrix, 2>, 2>& blocks);
/// Bᵀ W⁻¹ B, where W is the diagonal of B D⁻¹ Bᵀ and D is `stiffness`. Entries repeat.
std::vector<Matrix::Entry> augmentation(const std::array<std::array<Matrix, 2>, 2>& blocks,
                                        std::span<const double> stiffness);

/// The modes on some of the unknowns, less those that vanish there.
NearNullSpace restrictModes(const NearNullSpace& space, const std::vector<Index>& unknowns);

/// These judge by a sample of the rows.
bool looksSymmetric(const Matrix& matrix);
/// Whether many rows sum to less than `share` of their magnitudes, as those of a second derivative do and those of a
/// mass matrix do not.
bool looksLikeDiffusion(const Matrix& matrix, const NearNullSpace& space, double share = 0.02);
/// Whether no direction dominates and no coefficient jumps. Aggregation is then the cheaper way to coarsen.
bool hasEvenCouplings(const Matrix& matrix);

} // namespace residua
