#pragma once

// An error along a slow mode that the load hardly excites leaves almost no residual, and no iteration need touch it.
// The slow modes of a diffusion or an elastic body are known (loose_modes.hpp). Those of another matrix are not, so its
// backward error must be small beside its condition.

#include "kernels/solvers/system.hpp"

namespace residua {

/// The most by which a run's backward error is multiplied, unless a larger condition was measured.
constexpr double mostPresumedCondition = 1e8;

/// 1 if the slow modes are known. Otherwise it is measured if that is quick, and else the most. Throws Cancelled.
double presumedCondition(const LinearSystem& system, bool symmetric);

} // namespace residua
