#pragma once

// Release 0.1.0 saved a solver as its name, and beside it one flat set of parameters for all methods.

#include "engine/study/container.hpp"
#include "kernels/solvers/solver_spec.hpp"

namespace residua::migration {

/// `named` with those of the flat parameters in `node` that it takes.
SolverSpec withFlatSettings(const SolverSpec& named, const saved::Node& node);

} // namespace residua::migration
