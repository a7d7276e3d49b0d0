#pragma once

#include "engine/fem/places.hpp"
#include "engine/model/problem.hpp"

namespace residua::fem {

/// Marks the values that Dirichlet conditions fix, and numbers the others as unknowns. A node with no weight has no
/// equation and is held at zero.
NodeMap makeNodeMap(const Places& places, const ProblemSetup& setup, std::vector<double> weights);

/// Adds a flux or a traction to the right-hand side. Returns whether it reached any unknown.
bool addFlux(const Places& places, const NodeMap& map, const Assignment& flux, std::span<double> rhs);

} // namespace residua::fem
