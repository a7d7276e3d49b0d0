#pragma once

#include "engine/model/problem.hpp"

namespace residua {

/// What problem.facts says will go wrong. Needs the problem's system, facts, mesh and node map.
std::vector<Finding> findMatrixFaults(const Problem& problem);

/// Names an unknown as the user knows it: "row 7", or "node 12" of a mesh.
std::string placeOf(const Problem& problem, Index unknown);

/// A floating part on which the right-hand side does not sum to zero, so that no solution exists; or null.
const std::vector<Index>* unbalancedPart(const Problem& problem, double tolerance);

/// Whether an elastic body is free to slide or turn as a whole and its load pushes it that way: no solution exists.
bool loadDrivesRigidMotion(const Problem& problem, double tolerance);

} // namespace residua
