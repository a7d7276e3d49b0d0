#pragma once

#include "engine/mesh/mid_nodes.hpp"

namespace residua::fem {

/// Gives `fine` the node sets and the bridges of `coarse`, with the new nodes that lie between theirs. The two may be
/// the same mesh, if its cells and points are still the old ones.
void extendNodeSets(const Mesh& coarse, const MidNodes& midNodes, Mesh& fine);

} // namespace residua::fem
