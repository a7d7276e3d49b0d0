#pragma once

// Every vertex is a pivot at once, after Alabandi, Sands, Biros and Burtscher, "A GPU algorithm for detecting strongly
// connected components" (2023). A vertex's signature is the highest rank that reaches it and the highest that it
// reaches. A component has one signature, so the edges between different ones can go. Signatures spread in sweeps over
// all edges. A round changes nothing if `mostSweeps` are too few.

#include "kernels/scc/remainder.cuh"

namespace residua::scc {

/// A round with random ranks, which cut any graph and settle the pivots' components. It ends early if a quarter of the
/// vertices are found to lie on a cycle with their pivots, and draws those together. Returns its sweeps, or 0 if they
/// were too few.
std::int64_t splitAtRandom(const Task& task, Remainder& rest, std::int64_t mostSweeps);

/// A round with ranks that no edge to a greater height carries on. If the other edges are few, a few sweeps leave small
/// parts, however deep the graph is.
void splitByHeight(const Task& task, Remainder& rest, const Buffer<Index>& heights, std::int64_t mostSweeps);

} // namespace residua::scc
