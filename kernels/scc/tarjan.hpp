#pragma once

#include "kernels/exec/monitor.hpp"
#include "kernels/scc/digraph.hpp"

namespace residua::scc {

/// For each vertex, the smallest vertex of its component. Successors may be in any order, and repeated.
std::vector<Index> tarjan(const Digraph& graph, Monitor& monitor = Monitor::none());

} // namespace residua::scc
