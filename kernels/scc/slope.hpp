#pragma once

#include "kernels/sparse/digraph.hpp"

namespace residua::scc {

/// Whether most edges lead to higher numbers or to lower ones, as they do where vertices were numbered by time, by a
/// search or by place. Such a numbering is nearly a topological order.
enum class Slope { none, up, down };

/// By a sample of the vertices.
Slope slopeOf(const Digraph& graph);

} // namespace residua::scc
