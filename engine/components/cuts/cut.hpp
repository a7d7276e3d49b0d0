#pragma once

#include "engine/components/decomposition.hpp"

namespace residua {

/// A feedback arc set: edges whose removal leaves no cycle. It has every self-loop.
struct EdgeCut {
    static constexpr double usualSeconds = 5;
    static constexpr Index uncounted = -1;

    struct Entry {
        Digraph::Edge edge;
        double weight = 1;
        /// The vertices that are on no cycle any more if only this edge is cut. Uncounted if that would take long.
        Index frees = uncounted;
        /// The same once the entries before it have been cut. These add up to all the vertices that are on a cycle.
        Index freesInTurn = 0;
    };

    std::vector<Entry> entries; ///< those that free most come first
    double weight = 0;
    double lowerBound = 0; ///< no cut weighs less
    /// The vertices, component by component, so that the cut's edges point back and all others ahead.
    std::vector<Index> order;
    std::vector<Index> position; ///< each vertex's place in `order`

    bool isMinimum() const { return lowerBound >= weight; }
    /// Of an edge that the graph has.
    bool has(Digraph::Edge edge) const { return position[edge.target] <= position[edge.source]; }
};

/// The lightest cut that spares the protected edges, or a light one if it takes longer than `seconds` to prove that.
/// `earlier` may be the cut of the same vertices before an edit; its order stays unless another is better. Throws
/// InputError for wrong weights or a cycle of protected edges, and Cancelled.
EdgeCut findCut(const Decomposition& split, double seconds = EdgeCut::usualSeconds, const EdgeCut* earlier = nullptr,
                TaskControl& control = TaskControl::none());

/// The cut of the edges that point back in an order of the vertices. Throws as edgeWeights() does, and Cancelled.
EdgeCut cutOfOrder(const Decomposition& split, std::vector<Index> order, double lowerBound, TaskControl& control);

/// Counts what the entries free, and sorts them.
void countFreed(const Digraph& graph, const Components& components, EdgeCut& cut, TaskControl& control);

} // namespace residua
