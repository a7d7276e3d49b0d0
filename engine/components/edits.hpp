#pragma once

#include "engine/model/graph.hpp"

#include <memory>

namespace residua {

enum class EdgeMark { none, removed, kept };

/// What the user has changed about a graph, and asked of its cut. Vertices are the file's, even if grouped.
struct GraphEdits {
    int groupDepth = 0; ///< above 0, vertices whose names agree in so many parts are one
    std::optional<Index> initial = {};
    std::string weight = {};                 ///< the edges' attribute whose sum a cut makes least
    std::vector<Digraph::Edge> removed = {}; ///< cut by the user
    std::vector<Digraph::Edge> kept = {};    ///< protected from the cut

    bool operator==(const GraphEdits&) const = default;
    /// The mark that one of them has, if any.
    EdgeMark markOf(std::span<const Digraph::Edge> edges) const;
    void mark(std::span<const Digraph::Edge> edges, EdgeMark how);
    /// Whether some edges have been cut, protected or restored, and nothing else has changed.
    bool differsInMarks(const GraphEdits& other) const {
        return groupDepth == other.groupDepth && initial == other.initial && weight == other.weight && *this != other;
    }
    /// Whether both make the same graph.
    bool shapesAlike(const GraphEdits& other) const {
        return groupDepth == other.groupDepth && initial == other.initial && removed == other.removed;
    }
};

/// The graph without the removed edges, with its initial state, and then grouped. Throws InputError if it cannot be
/// grouped, or lacks a vertex that the edits name.
std::shared_ptr<const Graph> editedGraph(const std::shared_ptr<const Graph>& given, const GraphEdits& edits);

} // namespace residua
