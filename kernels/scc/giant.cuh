#pragma once

#include "kernels/scc/device_graph.cuh"

namespace residua::scc {

/// A set of vertices, one bit each, small enough to stay in a cache.
struct Bitmap {
    unsigned* words;

    static Buffer<unsigned> storage(Executor& exec, Index vertices) {
        return Buffer<unsigned>::zeros(exec, divideUp(vertices, 32));
    }
    RESIDUA_HD bool has(Index v) const { return (peek(&words[v >> 5]) >> (v & 31) & 1) != 0; }
    RESIDUA_HD bool claim(Index v) const { return claimBit(&words[v >> 5], 1U << (v & 31)); }
};

/// The giant component: the vertices known to share the pivot's component, which may not be all of them.
struct Giant {
    Buffer<unsigned> members; ///< a Bitmap; empty if none were looked for
    Index pivot = 0;
    Index size = 0;
};

/// One Forward-Backward pass that needs no reversed graph, and gives up where the graph is deep.
Giant findGiant(const Task& task, const DeviceGraph& graph);

} // namespace residua::scc
