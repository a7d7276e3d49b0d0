#pragma once

// What a square matrix shows of its fields and its nodes.

#include "engine/model/matrix_facts.hpp"
#include "kernels/solvers/system.hpp"

namespace residua {

/// LinearSystem::fieldOf for a saddle point, with 1 for the multipliers; empty if the matrix is none. Multipliers are
/// at most half of the rows, and most are coupled to the rest. Their diagonal is zero, and such rows are not coupled to
/// each other; or, in a symmetric matrix, it has the rarer sign.
std::vector<std::uint8_t> findMultipliers(const Matrix& matrix, const MatrixFacts& facts);

/// The block of a matrix that couples one field to itself. It is judged by a sample of its rows.
class FieldBlock {
public:
    FieldBlock(const LinearSystem& system, int field);

    /// How many unknowns in a row share their couplings, from 1 to 8.
    int findBlockSize() const;
    /// Whether nodes of so many unknowns in a row are coupled only component to like component, as by the Laplacian
    /// of a vector.
    bool keepsComponentsApart(int blockSize) const;

private:
    struct Tally;
    Tally tally(int blockSize) const;
    void addColumns(Index unknown, std::vector<Index>& columns) const;

    const Matrix& matrix_;
    Index size_;
    /// The rows of the field, and each row's place among them or -1. Both are empty if the field's rows are the
    /// `size_` from `first_` on.
    std::vector<Index> rows_, placeOf_;
    Index first_ = 0;
};

} // namespace residua
