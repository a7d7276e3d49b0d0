#pragma once

#include "engine/model/graph.hpp"
#include "kernels/scc/recording.hpp"

namespace residua {

/// The state of an SCC algorithm after one of its recorded steps.
struct Moment {
    struct Vertex {
        bool done = false; ///< it has its component
        bool pivot = false, forward = false, backward = false;
        Index group = -1; ///< a vertex that names its part or colour, if it has been given one
    };
    std::vector<Vertex> vertices;
    std::vector<Index> active; ///< those that the step singled out
    std::string sentence;
    Index round = 0;
    Index left = 0; ///< vertices without a component
};

/// The moment after the first `steps` steps; 0 is the start.
Moment momentAfter(const scc::Recording& recording, std::size_t steps, const Graph& graph);

} // namespace residua
