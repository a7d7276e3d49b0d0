#pragma once

#include "engine/model/problem.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

/// Gives a bare matrix, whose facts are known, its fields, its nodes with their places, and its near-null space: from
/// the set-up, or else from the pattern. Throws InputError.
void describeUnknowns(Problem& problem, TaskControl& control);

} // namespace residua
