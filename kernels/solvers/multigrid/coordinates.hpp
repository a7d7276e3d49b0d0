#pragma once

#include "kernels/solvers/setup.hpp"

#include <vector>

namespace residua {

/// From the stiffness matrix of a solid whose nodes each have `dim` unknowns in turn: coordinates of the nodes whose
/// rotations strain it little. Empty if there are none, as for a body that is held all round.
std::vector<double> recoverCoordinates(const SetupContext& setup, int dim);

} // namespace residua
