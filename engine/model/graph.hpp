#pragma once

#include "kernels/sparse/digraph.hpp"

#include <array>
#include <compare>
#include <memory>
#include <optional>
#include <string>
#include <utility>

namespace residua {

inline std::strong_ordering operator<=>(Digraph::Edge a, Digraph::Edge b) {
    return std::pair(a.source, a.target) <=> std::pair(b.source, b.target);
}
inline bool operator==(Digraph::Edge a, Digraph::Edge b) {
    return a.source == b.source && a.target == b.target;
}

/// A named value of some vertices or listed edges, as the file wrote it. It stays text until it is used, so that a
/// reader only copies it.
struct GraphAttribute {
    std::string name;
    std::vector<Index> items = {};       ///< those that have a value, ascending
    std::vector<std::int64_t> ends = {}; ///< of each one's value in `text`
    std::string text = {};
    std::string type = {}; ///< that the file declares, by GraphML's name for it, such as "long"; else empty

    /// Items come in ascending order, and the last one's value may be given again. An empty value is none.
    void set(Index item, std::string_view value);
    /// The value of items[k].
    std::string_view at(std::size_t k) const;
    /// Empty if it has none.
    std::string_view valueOf(Index item) const;
};

/// A directed graph with what its file says about the vertices and the edges.
struct Graph {
    Digraph adjacency; ///< an undirected edge is there in both directions
    bool directed = true;
    std::vector<std::string> names;                 ///< empty if the vertices are only numbered
    Index firstNumber = 0;                          ///< what the file calls vertex 0, if there are no names
    std::vector<std::array<double, 2>> coordinates; ///< empty if the file has none
    std::optional<Index> initial;                   ///< the initial state of a state space
    std::vector<GraphAttribute> vertexAttributes, edgeAttributes;
    /// The items of `edgeAttributes`, and empty without those: the edges in the file's order, repeats included. One
    /// that `adjacency` lacks has been edited away.
    std::vector<Digraph::Edge> listedEdges;
    /// If the vertices are groups: the graph whose vertices they join, and the group of each of those.
    std::shared_ptr<const Graph> ungrouped = {};
    std::vector<Index> groupOf = {};

    std::string nameOf(Index vertex) const {
        return names.empty() ? std::to_string(std::int64_t{vertex} + firstNumber) : names[vertex];
    }
};

/// The edge's place in Digraph::targets, if the graph has it.
std::optional<Index> findEdge(const Digraph& graph, Digraph::Edge edge);
/// In the order of Digraph::targets.
std::vector<Digraph::Edge> allEdges(const Digraph& graph);

} // namespace residua
