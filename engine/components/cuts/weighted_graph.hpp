#pragma once

#include "kernels/base/task_control.hpp"
#include "kernels/sparse/digraph.hpp"

#include <limits>

namespace residua::cuts {

/// The weight of an edge that may not be cut.
constexpr double uncuttable = std::numeric_limits<double>::infinity();

struct WeightedEdge {
    Index source, target;
    double weight;
};

/// A graph without self-loops that can be followed both ways.
class WeightedGraph {
public:
    /// An edge as one of its ends sees it.
    struct Arc {
        Index other, edge;
        double weight;
    };
    enum Direction { ahead, behind };

    WeightedGraph(Index vertices, std::vector<WeightedEdge> edges);

    Index vertices() const { return static_cast<Index>(start_[ahead].size() - 1); }
    const std::vector<WeightedEdge>& edges() const { return edges_; }
    std::vector<double> weights() const;
    std::span<const Arc> arcs(Index vertex, int direction) const {
        const Arc* all = arcs_[direction].data();
        return {all + start_[direction][vertex], all + start_[direction][vertex + 1]};
    }

    /// The edges that point back in an order of the vertices, and their weight.
    std::vector<Index> backEdges(std::span<const Index> order) const;
    double costOf(std::span<const Index> order) const;

private:
    std::vector<WeightedEdge> edges_;
    std::vector<Index> start_[2];
    std::vector<Arc> arcs_[2];
};

/// Each vertex's place in an order.
std::vector<Index> positionsIn(std::span<const Index> order);

constexpr std::string_view stage = "Untangling";

} // namespace residua::cuts
