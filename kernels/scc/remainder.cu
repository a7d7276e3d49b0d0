#include "kernels/scc/remainder.cuh"

#include <ranges>

namespace residua::scc {
namespace {

using Node = Remainder::Node;
using Bypass = Remainder::Bypass;

struct ListFirstEdges {
    Adjacency graph;
    FindingsView found;
    RESIDUA_HD void operator()(Edge edge, Appender<Edge>& kept) const {
        if (found.keeps(edge) && graph.degree(edge.target) > 0)
            kept.push(edge);
    }
};

struct ListFirstVertices {
    Adjacency graph;
    FindingsView found;
    RESIDUA_HD void operator()(Index v, Appender<Index>& live) const {
        if (graph.degree(v) > 0 && found.leaderOf(v) == v)
            live.push(v);
    }
};

struct ListKeptEdges {
    const Edge* edges;
    FindingsView found;
    RESIDUA_HD void operator()(Index i, Appender<Edge>& kept) const {
        if (Edge edge = edges[i]; found.keeps(edge))
            kept.push(edge);
    }
};

struct ListOpenLeaders {
    const Index* live;
    FindingsView found;
    RESIDUA_HD void operator()(Index i, Appender<Index>& open) const {
        if (!found.isSettled(live[i]) && found.leaderOf(live[i]) == live[i])
            open.push(live[i]);
    }
};

/// A vertex lies on a way from its leader back to it.
struct ListFollowers {
    const Index* live;
    FindingsView found;
    RESIDUA_HD void operator()(Index i, Appender<Bypass>& bypasses) const {
        if (const Index leader = found.leaderOf(live[i]); leader != live[i])
            bypasses.push({leader, live[i], leader});
    }
};

struct NumberLive {
    Node* nodes;
    const Index* live;
    RESIDUA_HD void operator()(Index i) const { nodes[live[i]].in = i; }
};

struct RenumberEdge {
    const Node* nodes;
    Edge* edges;
    RESIDUA_HD void operator()(Index i) const { edges[i] = {nodes[edges[i].source].in, nodes[edges[i].target].in}; }
};

struct RestoreLive {
    const Index* live;
    const Index* ofRenumbered;
    Index* representatives;
    RESIDUA_HD void operator()(Index i) const { representatives[live[i]] = live[ofRenumbered[i]]; }
};

/// A removed vertex lies in a component if one of its predecessors and one of its successors do.
struct RestoreBypassed {
    const Bypass* bypasses;
    Index* representatives;
    RESIDUA_HD void operator()(Index i) const {
        const Bypass bypass = bypasses[i];
        if (representatives[bypass.source] == representatives[bypass.target])
            post(&representatives[bypass.via], representatives[bypass.source]);
    }
};

struct FollowLeader {
    FindingsView found;
    Index* representatives;
    RESIDUA_HD void operator()(Index v) const {
        if (const Index leader = found.leaderOf(v); leader != v)
            representatives[v] = representatives[leader];
    }
};

} // namespace

Remainder::Remainder(const Task& task, const DeviceGraph& graph, Findings findings)
    : task_(task), first_(std::move(findings)), nodes_(task.exec, graph.vertices()), live_(task.exec, graph.vertices()),
      counters_(Buffer<Index>::zeros(task.exec, counterCount)), edges_(task.exec, graph.edges()),
      graphSize_(std::int64_t{graph.vertices()} + graph.edges()) {
    const FindingsView found(first_);
    collect(task.exec, graph.vertices(), listIn(live_, survivingVertices), ListFirstVertices{graph.adjacency(), found});
    inEdgeRuns(task, "Listing edges", graph, ListFirstEdges{graph.adjacency(), found},
               [&](Index runs, const auto& body, Index cost) {
                   collect(task.exec, runs, listIn(edges_, keptEdges), body, cost);
               });
    const std::vector<Index> counts = counters_.download();
    edgeCount_ = counts[keptEdges];
    liveCount_ = counts[survivingVertices];
}

void Remainder::apply(const Findings& findings) {
    Executor& exec = task_.exec;
    const FindingsView found(findings);
    Buffer<Edge> nextEdges(exec, edgeCount_);
    Buffer<Index> nextLive(exec, liveCount_);
    const Buffer<Bypass> followers(exec, liveCount_);
    counters_.clear();
    collect(exec, edgeCount_, listIn(nextEdges, keptEdges), ListKeptEdges{edges_.data(), found}, randomAccessCost);
    collect(exec, liveCount_, listIn(nextLive, survivingVertices), ListOpenLeaders{live_.data(), found});
    collect(exec, liveCount_, listIn(followers, listedBypasses), ListFollowers{live_.data(), found});
    endStep(std::move(nextEdges), std::move(nextLive), followers);
}

void Remainder::endStep(Buffer<Edge> edges, Buffer<Index> live, const Buffer<Bypass>& bypasses) {
    const std::vector<Index> counts = counters_.download();
    steps_.emplace_back(task_.exec, counts[listedBypasses]).copyFrom(bypasses.data());
    edges_ = std::move(edges);
    live_ = std::move(live);
    edgeCount_ = counts[keptEdges];
    liveCount_ = counts[survivingVertices];
    task_.result.recording.left.push_back(liveCount_);
}

DeviceGraph Remainder::renumbered() {
    forEach(task_.exec, liveCount_, NumberLive{nodes_.data(), live_.data()}, randomAccessCost);
    forEach(task_.exec, edgeCount_, RenumberEdge{nodes_.data(), edges_.data()}, randomAccessCost);
    return fromEdges(task_.exec, liveCount_, edges_.data(), edgeCount_);
}

Buffer<Index> Remainder::undo(const Buffer<Index>& ofRenumbered) const {
    Executor& exec = task_.exec;
    Buffer<Index> representatives(exec, nodes_.size());
    forEach(exec, graphVertices(), Enumerate{representatives.data()});
    forEach(exec, liveCount_, RestoreLive{live_.data(), ofRenumbered.data(), representatives.data()});
    for (const Buffer<Bypass>& bypasses : std::views::reverse(steps_))
        forEach(exec, static_cast<Index>(bypasses.size()), RestoreBypassed{bypasses.data(), representatives.data()},
                randomAccessCost);
    forEach(exec, graphVertices(), FollowLeader{FindingsView(first_), representatives.data()});
    return representatives;
}

} // namespace residua::scc
