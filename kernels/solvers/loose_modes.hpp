#pragma once

// An insulated body with a faint reaction, or one on weak springs, can move as a whole with almost no residual. If the
// load balances, no iteration need touch that motion, so its error is measured by itself.

#include "kernels/solvers/system.hpp"
#include "kernels/sparse/structure.hpp"

#include <span>

namespace residua {

/// Tries the constant and the near-null space, on each field of each part.
std::vector<LooseMode> findLooseModes(const LinearSystem& system, const Structure& structure);

/// About the least that the condition can be.
double conditionFrom(const LooseMode& mode);

/// The largest relative error along one of the modes that the residual (b - Ax) / |b| shows, beyond its rounding.
double errorAlong(std::span<const LooseMode> modes, std::span<const double> x, std::span<const double> residual,
                  std::span<const double> b);

} // namespace residua
