#pragma once

#include "kernels/solvers/setup.hpp"

namespace residua {

/// The near-null space that multigrid is to keep, from what is known of the system. Components that are not coupled
/// are scalar equations, for which one mode will do; `scalar` asks for that in any case. To the translations of a
/// solid it adds the rotations, if it can find them.
NearNullSpace modesForMultigrid(const SetupContext& setup, bool scalar);

} // namespace residua
