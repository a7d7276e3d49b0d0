#pragma once

// Orders of the vertices in which little weight points back, and no uncuttable edge. They repeat from run to run.

#include "engine/components/cuts/weighted_graph.hpp"

namespace residua::cuts {

/// Sinks go last, sources first, and when there are none, the vertex whose edges out most outweigh those in (Eades, Lin
/// and Smyth, 1993). It goes by these weights, and an edge of weight 0 is not there.
std::vector<Index> greedyOrder(const WeightedGraph& graph, std::span<const double> weights, TaskControl& control);

/// Simulated annealing: in each pass, every vertex moves to the best place among its neighbours, as blurred by a noise
/// that fades from `heat` times a typical weight. The order never gets worse. No two edges may be opposite.
void anneal(const WeightedGraph& graph, std::vector<Index>& order, int passes, double heat, TaskControl& control);

/// Turns ahead each edge that points back but closes no cycle of the others, until `work` edges have been followed.
void spareNeedless(const WeightedGraph& graph, std::vector<Index>& order, std::int64_t work, TaskControl& control);

} // namespace residua::cuts
