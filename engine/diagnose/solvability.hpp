#pragma once

// Whether a singular system is consistent. A floating part is one that no Dirichlet condition holds.

#include "engine/model/problem.hpp"

namespace residua {

/// A floating part on which the right-hand side does not sum to zero, so that no solution exists; or null.
const std::vector<Index>* unbalancedPart(const Problem& problem, double tolerance);

/// Whether an elastic body is free to slide or turn as a whole and its load pushes it that way: no solution exists.
bool loadDrivesRigidMotion(const Problem& problem, double tolerance);

} // namespace residua
