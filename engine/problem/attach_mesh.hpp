#pragma once

#include "engine/model/problem.hpp"
#include "kernels/base/task_control.hpp"

namespace residua::fem {

/// Places the unknowns of a problem's matrix on the mesh that its set-up names. Throws InputError if they do not fit.
void attachMesh(Problem& problem, TaskControl& control);

} // namespace residua::fem
