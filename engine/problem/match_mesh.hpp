#pragma once

#include "engine/problem/coordinates.hpp"

namespace residua::fem {

/// Finds the sites on the problem's mesh, and gives each field that is not on the corners its own mesh and weights:
/// the refined one if it lies on the nodes of that, or else points. Returns the node of each row.
/// Throws InputError if the sites are not those of elements on this mesh.
std::vector<Index> matchToMesh(Problem& problem, const Sites& sites, TaskControl& control);

} // namespace residua::fem
