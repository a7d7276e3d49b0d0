#pragma once

#include "engine/model/problem.hpp"
#include "kernels/base/task_control.hpp"

namespace residua::fem {

/// Gives the problem of a square matrix a mesh with a node for each row and lines between coupled rows, placed by
/// pivot multidimensional scaling (Brandes and Pich, 2006). It is flat unless the graph needs a third dimension.
/// A row that no line reaches gets one of no length.
void layOutMatrix(Problem& problem, TaskControl& control);

} // namespace residua::fem
