#pragma once

// Guesses at a topological order: a height for each vertex, which should grow along most edges.

#include "kernels/scc/remainder.cuh"
#include "kernels/scc/slope.hpp"

namespace residua::scc {

/// The vertices' numbers, counted along the slope.
Buffer<Index> heightsByNumber(Executor& exec, Index vertices, Slope slope);

/// The distances from a vertex that lies far upstream, and 0 where it does not reach. They suit meshes and state
/// spaces.
Buffer<Index> heightsByDistance(const Task& task, const Remainder& rest);

} // namespace residua::scc
