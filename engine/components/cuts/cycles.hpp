#pragma once

#include "engine/components/cuts/weighted_graph.hpp"

namespace residua::cuts {

/// Finds short cycles, by searching from both ends of an edge.
class CycleFinder {
public:
    explicit CycleFinder(const WeightedGraph& graph) : graph_(graph), marks_(graph.vertices()) {}

    /// The edges of a shortest cycle through an edge, over those that have some capacity. Empty if there is none, or if
    /// it takes more than `most` edges to find.
    std::vector<Index> through(Index edge, std::span<const double> capacity,
                               std::int64_t most = std::numeric_limits<std::int64_t>::max());
    /// The edges that all searches have followed.
    std::int64_t work() const { return work_; }

private:
    struct Mark {
        std::int64_t search = 0; ///< twice the search's number, plus the direction that came here
        Index edge = 0;          ///< by which it came
    };
    std::vector<Index> cycleOf(Index first, Index meeting) const;

    const WeightedGraph& graph_;
    std::vector<Mark> marks_;
    std::vector<Index> fronts_[2], next_;
    std::int64_t search_ = 0, work_ = 0;
};

/// A lower bound on any cut: the flow round cycles that together load no edge past its weight. It tries those through
/// the edges of a known `cut`, the shortest first, until `work` edges have been followed.
double packCycles(const WeightedGraph& graph, std::vector<Index> cut, std::int64_t work, TaskControl& control);

} // namespace residua::cuts
