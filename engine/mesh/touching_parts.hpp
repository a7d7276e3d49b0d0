#pragma once

#include "engine/model/mesh.hpp"
#include "kernels/base/task_control.hpp"

namespace residua::fem {

/// The places where disconnected parts of a mesh touch without sharing nodes.
struct TouchingParts {
    Index parts = 0;          ///< how many touch another
    std::vector<Index> nodes; ///< those on the boundary of one part that lie on another, ascending
};

/// The parts' nodes need not match: it is enough that one lies on a face or an edge of the other part.
TouchingParts findTouchingParts(const Mesh& mesh, TaskControl& control = TaskControl::none());

} // namespace residua::fem
