#pragma once

#include "engine/model/mesh.hpp"
#include "kernels/base/task_control.hpp"

#include <memory>

namespace residua::fem {

/// Throws if a problem of this degree, with `components` values at a node, would be too large after so many
/// refinements.
void requireRoomToRefine(const Mesh& mesh, int times, int degree, int components);

/// Halves every edge, `times` times over, keeping named parts and curves. Old nodes keep their places and numbers.
/// Throws at once if a problem with `components` values at a node would be too large on the result.
std::shared_ptr<const Mesh> refine(std::shared_ptr<const Mesh> mesh, int times, int components,
                                   TaskControl& control = TaskControl::none());

/// Carries `components` values at each node of a mesh over to its refinement, linearly.
std::vector<double> interpolate(const Mesh& refined, std::vector<double> values, int components);

} // namespace residua::fem
