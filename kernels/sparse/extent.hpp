#pragma once

#include "kernels/sparse/matrix.hpp"

namespace residua {

/// The shape of a square matrix's graph, as if it were a mesh of one piece.
struct Extent {
    double length = 1; ///< in edges, from end to end: what a method without a coarse level must cross
    double width = 1;  ///< the unknowns in a cut across it: what elimination must hold at once
};

/// Extrapolates from how fast a search spreads over the first few thousand unknowns, so its cost has a bound.
Extent estimateExtent(const Matrix& matrix);

} // namespace residua
