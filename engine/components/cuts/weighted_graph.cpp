#include "engine/components/cuts/weighted_graph.hpp"

#include <algorithm>
#include <numeric>

namespace residua::cuts {

WeightedGraph::WeightedGraph(Index vertices, std::vector<WeightedEdge> edges) : edges_(std::move(edges)) {
    for (const Direction direction : {ahead, behind}) {
        const auto own = direction == ahead ? &WeightedEdge::source : &WeightedEdge::target;
        const auto other = direction == ahead ? &WeightedEdge::target : &WeightedEdge::source;
        std::vector<Index>& start = start_[direction];
        start.resize(std::size_t{1} + vertices);
        for (const WeightedEdge& edge : edges_)
            ++start[edge.*own];
        std::partial_sum(start.begin(), start.end(), start.begin());
        arcs_[direction].resize(edges_.size());
        for (auto k = static_cast<Index>(edges_.size()) - 1; k >= 0; --k)
            arcs_[direction][--start[edges_[k].*own]] = {edges_[k].*other, k, edges_[k].weight};
    }
}

std::vector<double> WeightedGraph::weights() const {
    std::vector<double> all(edges_.size());
    std::ranges::transform(edges_, all.begin(), &WeightedEdge::weight);
    return all;
}

std::vector<Index> WeightedGraph::backEdges(std::span<const Index> order) const {
    const std::vector<Index> position = positionsIn(order);
    std::vector<Index> back;
    for (Index k = 0; k < std::ssize(edges_); ++k)
        if (position[edges_[k].target] < position[edges_[k].source])
            back.push_back(k);
    return back;
}

double WeightedGraph::costOf(std::span<const Index> order) const {
    double cost = 0;
    for (const Index k : backEdges(order))
        cost += edges_[k].weight;
    return cost;
}

std::vector<Index> positionsIn(std::span<const Index> order) {
    std::vector<Index> position(order.size());
    for (Index k = 0; k < std::ssize(order); ++k)
        position[order[k]] = k;
    return position;
}

} // namespace residua::cuts
