#pragma once

#include "engine/problem/coordinates.hpp"

namespace residua::fem {

/// Places the unknowns of a problem's square matrix on the mesh that its set-up names, by their `sites` if they have
/// coordinates. A field that `isSized` must come to the components that it has. Returns the node of each row, which is
/// negative if it has none. Throws InputError if they do not fit.
std::vector<Index> attachMesh(Problem& problem, const std::optional<Sites>& sites, const std::vector<bool>& isSized,
                              TaskControl& control);

} // namespace residua::fem
