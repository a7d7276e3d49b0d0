#include "engine/components/cuts/cycles.hpp"

#include <algorithm>
#include <utility>

namespace residua::cuts {

std::vector<Index> CycleFinder::through(Index edge, std::span<const double> capacity, std::int64_t most) {
    const WeightedEdge& ends = graph_.edges()[edge];
    const std::int64_t before = work_;
    search_ += 2;
    for (const int direction : {WeightedGraph::ahead, WeightedGraph::behind}) {
        fronts_[direction] = {direction == WeightedGraph::ahead ? ends.target : ends.source};
        marks_[fronts_[direction][0]] = {search_ + direction, edge};
    }
    while (!fronts_[0].empty() && !fronts_[1].empty()) {
        const int direction = fronts_[0].size() <= fronts_[1].size() ? 0 : 1;
        next_.clear();
        for (const Index v : fronts_[direction]) {
            if (work_ - before > most)
                return {};
            for (const WeightedGraph::Arc& arc : graph_.arcs(v, direction)) {
                ++work_;
                Mark& mark = marks_[arc.other];
                if (capacity[arc.edge] <= 0 || mark.search == search_ + direction)
                    continue;
                if (mark.search >= search_)
                    return cycleOf(edge, arc.edge);
                mark = {search_ + direction, arc.edge};
                next_.push_back(arc.other);
            }
        }
        fronts_[direction].swap(next_);
    }
    return {};
}

std::vector<Index> CycleFinder::cycleOf(Index first, Index meeting) const {
    std::vector<Index> cycle{first, meeting};
    for (const auto end : {&WeightedEdge::source, &WeightedEdge::target})
        for (Index edge = meeting; (edge = marks_[graph_.edges()[edge].*end].edge) != first;)
            cycle.push_back(edge);
    return cycle;
}

double packCycles(const WeightedGraph& graph, std::vector<Index> cut, std::int64_t work, TaskControl& control) {
    // Searches reach further once their misses exceed so many for each hit by so many.
    constexpr int missesAHit = 4, mostMisses = 300;
    std::vector<double> capacity = graph.weights();
    CycleFinder finder(graph);
    double flow = 0;
    const auto fill = [&](Index edge, std::int64_t reach) {
        while (capacity[edge] > 0 && finder.work() < work) {
            const std::vector<Index> cycle = finder.through(edge, capacity, reach);
            if (cycle.empty())
                return;
            const double least = capacity[std::ranges::min(cycle, {}, [&](Index k) { return capacity[k]; })];
            for (const Index k : cycle)
                capacity[k] -= least;
            flow += least;
        }
    };
    // A cycle with two edges of the cut wastes one, so at first only the one that is being filled has capacity.
    std::vector<double> spare(capacity.size());
    for (const Index edge : cut)
        std::swap(spare[edge], capacity[edge]);
    for (const bool sharing : {false, true}) {
        const std::int64_t allowed = sharing ? work : work / 4;
        for (std::int64_t reach = 16; reach < 8 * std::ssize(capacity) + 16; reach *= 4) {
            const bool isLast = reach >= 2 * std::ssize(capacity);
            for (int misses = 0; const Index edge : cut) {
                if (finder.work() >= allowed || (misses > mostMisses && !isLast))
                    break;
                control.report(stage, -1);
                const double before = flow;
                capacity[edge] += std::exchange(spare[edge], 0);
                fill(edge, reach);
                if (!sharing)
                    std::swap(spare[edge], capacity[edge]);
                misses = flow > before ? std::max(0, misses - missesAHit) : misses + 1;
            }
            std::erase_if(cut, [&](Index edge) { return capacity[edge] + spare[edge] <= 0; });
        }
        for (const Index edge : cut)
            capacity[edge] += std::exchange(spare[edge], 0);
    }
    return flow;
}

} // namespace residua::cuts
