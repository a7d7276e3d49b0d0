#pragma once

#include "kernels/sparse/matrix.hpp"

namespace residua {

/// Unknowns sorted into colours, so that no two of one colour are coupled.
struct Colouring {
    std::vector<Index> order;      ///< the unknown at each new position
    std::vector<RowRange> colours; ///< in new positions
    bool symmetricPattern = true;  ///< of the matrix, as colouring has to find out
};

bool hasSymmetricPattern(const Matrix& matrix);

/// A square sparse matrix with a stored zero wherever only the mirror entry exists.
Matrix withSymmetricPattern(const Matrix& matrix);

/// Gives each unknown in turn the lowest colour that none of its neighbours has: red and black on a grid.
Colouring colourGreedily(const Matrix& matrix);

/// Renumbers the rows and columns of a sparse matrix alike.
Matrix permute(const Matrix& matrix, std::span<const Index> order);

} // namespace residua
