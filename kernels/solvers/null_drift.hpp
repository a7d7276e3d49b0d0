#pragma once

#include "kernels/base/portable.hpp"

#include <span>
#include <vector>

namespace residua {

/// Takes off the constant that x has gained since `start` on each floating part, where it dwarfs the solution there.
/// Such a constant changes no residual, but its rounding hides one. `factors` turn the unknowns into those in which the
/// null vectors are constant. `start` is empty for zero, and `factors` for ones. False if nothing was changed.
bool removeNullDrift(std::span<double> x, std::span<const double> start,
                     std::span<const std::vector<Index>> floatingParts, std::span<const double> factors = {});

} // namespace residua
