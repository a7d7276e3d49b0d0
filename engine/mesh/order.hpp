#pragma once

// Meshes of first and second order, each from the other.

#include "engine/model/mesh.hpp"
#include "kernels/base/task_control.hpp"

#include <memory>

namespace residua::fem {

/// Whether the quadrilaterals and hexahedra of a second-order mesh have nodes at their centres.
bool hasCentreNodes(const Cells& cells);

/// Gives each cell the mid nodes that it lacks or has as `noNode`, on straight edges. Old nodes keep their places, and
/// new ones are numbered after those and `lastId`.
void raiseOrder(Mesh& mesh, bool withCentres, std::int64_t lastId = 0, TaskControl& control = TaskControl::none());

Cells cornersOnly(const Cells& cells);
/// The same cells by their corners alone; the mesh itself if it is of first order.
std::shared_ptr<const Mesh> firstOrderOf(std::shared_ptr<const Mesh> mesh);

/// Sets the `components` values at each mid node to the mean of those at the corners around it.
void interpolateMidNodes(const Cells& cells, std::span<double> values, int components);

} // namespace residua::fem
