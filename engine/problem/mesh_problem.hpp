#pragma once

#include "engine/model/problem.hpp"
#include "kernels/base/task_control.hpp"

namespace residua::fem {

/// Gives a problem whose input is a mesh its mesh, node map and system, and adds findings about them.
void assembleProblem(Problem& problem, TaskControl& control);

/// Throws InputError if the problem only stands in for a deck's step that cannot be solved.
void requireSolvableStep(const Problem& problem);

} // namespace residua::fem
