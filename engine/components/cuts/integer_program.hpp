#pragma once

#include "engine/components/cuts/weighted_graph.hpp"

namespace residua::cuts {

/// What is known of a graph's lightest cut.
struct Bounds {
    std::vector<Index> order; ///< the best so far
    double upper = 0;         ///< the weight that points back in it
    double lower = 0;
    double lightest = 0;   ///< of the edges
    bool areWhole = false; ///< the weights, so that a lower bound may be rounded up

    /// Raises `lower`. Within rounding errors of `upper`, it becomes that, unless an edge could hide in those.
    void prove(double bound);
    bool areMet() const { return lower >= upper; }
};

/// Narrows the bounds until they meet or the time is up: an integer program chooses edges so that each cycle loses one,
/// and gets the cycles as they turn out to be needed (Baharev, Schichl, Neumaier and Achterberg, 2021).
void narrowBounds(const WeightedGraph& graph, Bounds& bounds, double seconds, TaskControl& control);

} // namespace residua::cuts
