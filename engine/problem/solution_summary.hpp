#pragma once

#include "engine/model/problem.hpp"

namespace residua {

/// A solution's norm, maximum and integral. For an assembled problem these cover the whole nodal field, fixed values
/// included, and `max` and `integral` of a displacement are those of its length. Complex values count by their
/// modulus. All are NaN if the solution holds one.
struct SolutionSummary {
    double norm = 0;
    double max = 0;
    double absMax = 0;              ///< the largest magnitude
    std::optional<double> integral; ///< of the first field, if it lies on cells that the user gave
};

SolutionSummary summarise(const Problem& problem, std::span<const double> x);

} // namespace residua
