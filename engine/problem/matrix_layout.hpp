#pragma once

#include "engine/model/problem.hpp"
#include "kernels/base/task_control.hpp"

namespace residua::fem {

/// Gives the problem of a square matrix a mesh of its nodesInTurn(), with lines between those that are coupled, placed
/// by pivot multidimensional scaling (Brandes and Pich, 2006). It is flat unless the graph needs a third dimension.
/// A node that no line reaches gets one of no length. Each of several fields is drawn by the lines among its own nodes.
void layOutMatrix(Problem& problem, TaskControl& control);

} // namespace residua::fem
