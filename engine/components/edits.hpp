#pragma once

#include "engine/model/graph.hpp"

#include <memory>

namespace residua {

enum class EdgeMark { none, removed, kept };

/// What the user has changed about a graph, and asked of its cut. Vertices are those of the grouped graph.
struct GraphEdits {
    int groupDepth = 0; ///< above 0, vertices whose names agree in so many parts are one
    std::optional<Index> initial = {};
    std::string weight = {};                 ///< the edges' attribute whose sum a cut makes least
    std::vector<Digraph::Edge> removed = {}; ///< cut by the user
    std::vector<Digraph::Edge> kept = {};    ///< protected from the cut

    bool operator==(const GraphEdits&) const = default;
    EdgeMark markOf(Digraph::Edge edge) const;
    void mark(Digraph::Edge edge, EdgeMark how);
    /// Whether both make the same graph.
    bool shapesAlike(const GraphEdits& other) const {
        return groupDepth == other.groupDepth && initial == other.initial && removed == other.removed;
    }
};

/// The graph grouped, without the removed edges, and with its initial state. Throws InputError if it cannot be grouped,
/// or lacks a vertex that the edits name.
std::shared_ptr<const Graph> editedGraph(const std::shared_ptr<const Graph>& given, const GraphEdits& edits);

} // namespace residua
