#pragma once

// Whether a singular system is consistent. A floating part is one that no Dirichlet condition holds.

#include "engine/model/problem.hpp"

namespace residua {

/// The tolerance by which findings judge the load.
constexpr double defaultBalance = 1e-8;

/// Whether a left null vector, which may be empty, proves that no relative residual gets below the tolerance.
bool isUnbalanced(std::span<const double> left, std::span<const double> load, double tolerance);

/// Whether the load's terms cancel along it, which holds or fails in any units.
bool cancelsAlong(std::span<const double> left, std::span<const double> load);

/// The finding `singular`, if it shows that no solution exists; or null.
const Finding* unbalancedNullVector(const Problem& problem, double tolerance);

/// A floating part on which the right-hand side does not sum to zero, so that no solution exists; or null.
const std::vector<Index>* unbalancedPart(const Problem& problem, double tolerance);

/// Whether an elastic body is free to slide or turn as a whole and its load pushes it that way: no solution exists.
bool loadDrivesRigidMotion(const Problem& problem, double tolerance);

} // namespace residua
