#pragma once

#include "kernels/base/portable.hpp"

#include <span>
#include <vector>

namespace residua {

/// A directed graph in host memory: each vertex's successors, ascending and without repeats. Self-loops are kept.
struct Digraph {
    std::vector<Index> start{0}; ///< vertices() + 1 positions in `targets`
    std::vector<Index> targets;

    struct Edge {
        Index source;
        Index target;
    };
    /// Repeated edges count once.
    static Digraph fromEdges(Index vertices, std::span<const Edge> edges);

    Index vertices() const { return static_cast<Index>(start.size() - 1); }
    Index edges() const { return static_cast<Index>(targets.size()); }
    std::span<const Index> successors(Index vertex) const {
        return {targets.data() + start[vertex], targets.data() + start[vertex + 1]};
    }
};

} // namespace residua
