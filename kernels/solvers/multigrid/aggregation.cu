#include "kernels/solvers/multigrid/aggregation.hpp"

#include "kernels/exec/loops.cuh"
#include "kernels/exec/scan.hpp"

#include <cmath>

namespace residua {
namespace {

/// A node's claim to be a root: none, a seeded priority that no other node has, or granted.
using Claim = std::uint32_t;
constexpr Claim withdrawn = 0, granted = ~Claim{0};

struct StakeClaim {
    CsrView graph;
    Claim* claims;

    RESIDUA_HD void operator()(Index node) const {
        bool hasNeighbour = false;
        for (Index k = graph.start[node]; k < graph.start[node + 1]; ++k)
            hasNeighbour = hasNeighbour || graph.columns[k] != node;
        // Each step maps 31 bits to 31 bits, one to one.
        auto bits = static_cast<Claim>(node);
        for (int round = 0; round < 3; ++round) {
            bits = (bits * 0x2c1b3c6dU + 0x297a2d39U) & 0x7fffffffU;
            bits ^= bits >> 15;
        }
        claims[node] = hasNeighbour ? bits + 1 : withdrawn;
    }
};

RESIDUA_HD Claim highestAround(const CsrView& graph, const Claim* claims, Index node) {
    Claim highest = claims[node];
    for (Index k = graph.start[node]; k < graph.start[node + 1]; ++k)
        highest = claims[graph.columns[k]] > highest ? claims[graph.columns[k]] : highest;
    return highest;
}

struct LookOneEdge {
    CsrView graph;
    const Claim* claims;
    Claim* nearby;
    RESIDUA_HD void operator()(Index node) const {
        if (nearby[node] != granted)
            nearby[node] = highestAround(graph, claims, node);
    }
};

/// Returns 1 while the node is undecided.
struct DecideClaim {
    CsrView graph;
    const Claim* nearby;
    Claim* claims;

    RESIDUA_HD Largest<int> operator()(Index node) const {
        if (claims[node] == withdrawn || claims[node] == granted)
            return {};
        const Claim highest = highestAround(graph, nearby, node);
        if (highest != granted && highest != claims[node])
            return {1};
        claims[node] = highest == granted ? withdrawn : granted;
        return {};
    }
};

struct CountRoot {
    const Claim* claims;
    Index* counts;
    RESIDUA_HD void operator()(Index node) const { counts[node] = claims[node] == granted ? 1 : 0; }
};

struct NumberRoot {
    const Claim* claims;
    Index* numbers;
    RESIDUA_HD void operator()(Index node) const {
        if (claims[node] != granted)
            numbers[node] = Aggregates::none;
    }
};

/// A node with no aggregate joins that of its strongest neighbour who has one.
struct Join {
    CsrView graph;
    const Index* before;
    Index* after;

    RESIDUA_HD void operator()(Index node) const {
        Index joined = before[node];
        double strongest = 0;
        for (Index k = graph.start[node]; k < graph.start[node + 1] && before[node] == Aggregates::none; ++k)
            if (before[graph.columns[k]] != Aggregates::none && fabs(graph.values[k]) >= strongest) {
                strongest = fabs(graph.values[k]);
                joined = before[graph.columns[k]];
            }
        after[node] = joined;
    }
};

} // namespace

Aggregates aggregate(Executor& exec, const DeviceCsr& strong) {
    const CsrView graph = strong.view();
    const Index nodes = strong.rows;
    const std::int64_t cost = strong.rowCost();
    Buffer<Claim> claims(exec, nodes), nearby = Buffer<Claim>::zeros(exec, nodes);
    forEach(exec, nodes, StakeClaim{graph, claims.data()}, cost);
    do
        forEach(exec, nodes, LookOneEdge{graph, claims.data(), nearby.data()}, cost);
    while (sumOf(exec, nodes, DecideClaim{graph, nearby.data(), claims.data()}, cost).value != 0);

    Aggregates aggregates{0, Buffer<Index>(exec, nodes + 1)};
    Index* ofNode = aggregates.ofNode.data();
    forEach(exec, nodes, CountRoot{claims.data(), ofNode});
    aggregates.count = static_cast<Index>(countsToStarts(exec, aggregates.ofNode));
    forEach(exec, nodes, NumberRoot{claims.data(), ofNode});
    const Buffer<Index> firstRing(exec, nodes);
    forEach(exec, nodes, Join{graph, ofNode, firstRing.data()}, cost);
    forEach(exec, nodes, Join{graph, firstRing.data(), ofNode}, cost);
    return aggregates;
}

} // namespace residua
