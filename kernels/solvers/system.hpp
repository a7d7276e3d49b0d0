#pragma once

#include "kernels/sparse/grid.hpp"
#include "kernels/sparse/matrix.hpp"

#include <memory>
#include <optional>

namespace residua {

/// Vectors that the matrix nearly annihilates, which multigrid's coarse levels must be able to represent.
/// With no modes it is the constant vector; elasticity needs its rigid-body motions.
struct NearNullSpace {
    int modes = 0;
    std::vector<double> values; ///< `modes` numbers for each unknown
    /// Unknowns nodeStart[k] up to nodeStart[k + 1] belong to one node and stay together. No node is empty.
    std::vector<Index> nodeStart;
};

/// A x = b, and what is known of where it came from.
struct LinearSystem {
    std::shared_ptr<const Matrix> matrix;
    std::vector<double> rhs;
    std::vector<double> start; ///< empty for zero
    std::optional<Stencil> stencil;
    NearNullSpace nearNullSpace;
    std::vector<std::uint8_t> fieldOf = {}; ///< each unknown's field, from 0; empty if there is only one
};

} // namespace residua
