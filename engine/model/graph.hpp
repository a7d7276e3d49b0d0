#pragma once

#include "kernels/sparse/digraph.hpp"

#include <array>
#include <string>

namespace residua {

/// A directed graph with what its file says about the vertices.
struct Graph {
    Digraph adjacency; ///< an undirected edge is there in both directions
    bool directed = true;
    std::vector<std::string> names;                 ///< empty if the vertices are only numbered
    Index firstNumber = 0;                          ///< what the file calls vertex 0, if there are no names
    std::vector<std::array<double, 2>> coordinates; ///< empty if the file has none

    std::string nameOf(Index vertex) const {
        return names.empty() ? std::to_string(std::int64_t{vertex} + firstNumber) : names[vertex];
    }
};

} // namespace residua
