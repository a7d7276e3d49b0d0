#pragma once

#include "kernels/base/task_control.hpp"
#include "kernels/sparse/digraph.hpp"

namespace residua::scc {

/// Tarjan's algorithm. For each vertex, the smallest vertex of its component. Successors may be in any order, and
/// repeated.
std::vector<Index> tarjan(const Digraph& graph, TaskControl& control = TaskControl::none());

} // namespace residua::scc
