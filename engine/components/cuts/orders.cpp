#include "engine/components/cuts/orders.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <queue>
#include <utility>

namespace residua::cuts {
namespace {

using Arc = WeightedGraph::Arc;
constexpr int ahead = WeightedGraph::ahead, behind = WeightedGraph::behind;

class GreedyOrder {
public:
    GreedyOrder(const WeightedGraph& graph, std::span<const double> weights)
        : graph_(graph), weights_(weights), states_(graph.vertices()) {
        for (Index v = 0; v < graph.vertices(); ++v) {
            for (const int direction : {ahead, behind})
                for (const Arc& arc : graph.arcs(v, direction))
                    count(states_[v], direction, weights[arc.edge], 1);
            offer(v);
        }
    }

    std::vector<Index> find(TaskControl& control) {
        std::vector<Index> order(states_.size());
        for (std::size_t first = 0, end = order.size(), turn = 0; first < end;) {
            if (++turn % 65536 == 0)
                control.report(stage, -1);
            const Index v = takeNext();
            if (std::exchange(states_[v].isPlaced, true))
                continue;
            order[states_[v].degree[ahead] == 0 ? --end : first++] = v;
            for (const int direction : {ahead, behind})
                for (const Arc& arc : graph_.arcs(v, direction))
                    if (!states_[arc.other].isPlaced) {
                        count(states_[arc.other], 1 - direction, weights_[arc.edge], -1);
                        offer(arc.other);
                    }
        }
        return order;
    }

private:
    /// Of the edges to vertices that are not placed yet.
    struct State {
        double surplus = 0;
        std::array<Index, 2> degree{};
        Index uncuttableIn = 0;
        bool isPlaced = false;
    };

    static void count(State& state, int direction, double weight, int sign) {
        state.degree[direction] += weight > 0 ? sign : 0;
        if (weight != uncuttable)
            state.surplus += (direction == ahead ? sign : -sign) * weight;
        else if (direction == behind)
            state.uncuttableIn += sign;
    }

    void offer(Index v) {
        if (const State& state = states_[v]; state.degree[ahead] == 0 || state.degree[behind] == 0)
            ends_.push_back(v);
        else if (state.uncuttableIn == 0)
            bySurplus_.emplace(state.surplus, v);
    }

    /// It may have been placed already.
    Index takeNext() {
        if (!ends_.empty()) {
            const Index v = ends_.back();
            ends_.pop_back();
            return v;
        }
        while (bySurplus_.top().first != states_[bySurplus_.top().second].surplus)
            bySurplus_.pop();
        const Index v = bySurplus_.top().second;
        bySurplus_.pop();
        return v;
    }

    const WeightedGraph& graph_;
    std::span<const double> weights_;
    std::vector<State> states_;
    std::vector<Index> ends_; ///< sources and sinks
    std::priority_queue<std::pair<double, Index>> bySurplus_;
};

/// Vertices at real places, so that one can move between two others without shifting the rest.
class Line {
public:
    explicit Line(const WeightedGraph& graph) : graph_(graph), place_(graph.vertices()) {}

    void pass(std::vector<Index>& order, double noise, TaskControl& control) {
        for (std::size_t k = 0; k < order.size(); ++k)
            place_[order[k]] = static_cast<double>(k);
        for (Index v = 0; v < graph_.vertices(); ++v) {
            if (v % 65536 == 65535)
                control.report(stage, -1);
            move(v, noise);
        }
        std::vector<std::pair<double, Index>> sorted(order.size());
        for (Index v = 0; v < graph_.vertices(); ++v)
            sorted[v] = {place_[v], v};
        std::ranges::sort(sorted);
        std::ranges::transform(sorted, order.begin(), &std::pair<double, Index>::second);
    }

private:
    struct Neighbour {
        double place;
        double change; ///< in the weight that points back, when the vertex moves past it
    };

    double random() { return hashToUnit(++draws_); }

    void move(Index v, double noise) {
        double earliest = -uncuttable, latest = uncuttable;
        neighbours_.clear();
        for (const int direction : {ahead, behind})
            for (const Arc& arc : graph_.arcs(v, direction)) {
                const double place = place_[arc.other];
                if (arc.weight != uncuttable)
                    neighbours_.push_back({place, direction == ahead ? arc.weight : -arc.weight});
                else if (direction == ahead)
                    latest = std::min(latest, place);
                else
                    earliest = std::max(earliest, place);
            }
        std::ranges::sort(neighbours_, {}, &Neighbour::place);
        const auto length = static_cast<double>(place_.size());
        neighbours_.push_back({std::max(length, neighbours_.empty() ? 0 : neighbours_.back().place + 1), 0});
        double from = std::min(-1.0, neighbours_.front().place - 1), cost = 0, least = uncuttable;
        for (const Neighbour& next : neighbours_) {
            const double low = std::max(from, earliest), high = std::min(next.place, latest);
            if (low < high && cost < least) {
                const double blurred = cost + noise * random(), place = std::lerp(low, high, random());
                if (blurred < least && low < place && place < high) {
                    least = blurred;
                    place_[v] = place;
                }
            }
            from = next.place;
            cost += next.change;
        }
    }

    const WeightedGraph& graph_;
    std::vector<double> place_;
    std::vector<Neighbour> neighbours_;
    std::uint64_t draws_ = 0;
};

} // namespace

std::vector<Index> greedyOrder(const WeightedGraph& graph, std::span<const double> weights, TaskControl& control) {
    return GreedyOrder(graph, weights).find(control);
}

void anneal(const WeightedGraph& graph, std::vector<Index>& order, int passes, double heat, TaskControl& control) {
    constexpr double tieBreaking = 1e-6;
    const std::vector<Index> back = graph.backEdges(order);
    if (back.empty())
        return;
    const double cost = graph.costOf(order), typical = cost / static_cast<double>(back.size());
    std::vector<Index> tried = order;
    Line line(graph);
    for (int left = passes - 1; left >= 0; --left) {
        control.report(stage, -1);
        line.pass(tried, typical * std::max(tieBreaking, heat * left / passes), control);
    }
    if (graph.costOf(tried) < cost)
        order = std::move(tried);
}

void spareNeedless(const WeightedGraph& graph, std::vector<Index>& order, std::int64_t work, TaskControl& control) {
    std::vector<Index> position = positionsIn(order), reachedFor(order.size(), -1), pending;
    for (const Index k : graph.backEdges(order)) {
        const WeightedEdge& edge = graph.edges()[k];
        const Index first = position[edge.target], last = position[edge.source];
        if (work < 0)
            return;
        if (first > last)
            continue;
        control.report(stage, -1);
        reachedFor[edge.target] = k;
        for (pending = {edge.target}; !pending.empty() && reachedFor[edge.source] != k;) {
            const Index v = pending.back();
            pending.pop_back();
            for (const Arc& arc : graph.arcs(v, ahead))
                if (--work, position[arc.other] > position[v] && position[arc.other] <= last &&
                                std::exchange(reachedFor[arc.other], k) != k)
                    pending.push_back(arc.other);
        }
        if (reachedFor[edge.source] == k)
            continue;
        // What the target leads to moves behind the source, which turns no edge back.
        std::stable_partition(order.begin() + first, order.begin() + last + 1,
                              [&](Index v) { return reachedFor[v] != k; });
        for (Index place = first; place <= last; ++place)
            position[order[place]] = place;
        work -= last - first;
    }
}

} // namespace residua::cuts
