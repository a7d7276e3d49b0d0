#pragma once

#include "kernels/base/task_control.hpp"
#include "kernels/sparse/digraph.hpp"

namespace residua::scc {

/// Tarjan's algorithm. For each vertex, the smallest vertex of its component. Successors may be in any order, and
/// repeated.
std::vector<Index> tarjan(const Digraph& graph, TaskControl& control = TaskControl::none());

/// The same, given some vertices that share a component, as a bitmap, and all their successors outside it. It does
/// not look at their edges.
std::vector<Index> tarjanAround(const Digraph& graph, std::span<const unsigned> members, std::span<const Index> exits,
                                TaskControl& control);

} // namespace residua::scc
