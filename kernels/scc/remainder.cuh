#pragma once

// The part of a graph whose components are still open, as a list of edges, and the steps that shrink it. Each step
// notes the vertices that it removes, so that their components follow from those of the vertices that stay.

#include "kernels/scc/giant.cuh"

namespace residua::scc {

/// What has been learnt about a graph's components. At most one member is set.
struct Findings {
    Giant giant = {};
    /// For each vertex, one that shares its component and leads itself.
    Buffer<Index> leaders = {};
    /// For each vertex, a number that its whole component has; if that is known, ~(a vertex that names it).
    Buffer<Index> parts = {};
};

/// Findings as loop bodies hold them.
struct FindingsView {
    Bitmap members;
    Index pivot;
    const Index *leaders, *parts;

    explicit FindingsView(const Findings& findings)
        : members{findings.giant.members.data()}, pivot(findings.giant.pivot), leaders(findings.leaders.data()),
          parts(findings.parts.data()) {}

    RESIDUA_HD bool isSettled(Index v) const { return parts != nullptr && parts[v] < 0; }
    RESIDUA_HD Index leaderOf(Index v) const {
        if (members.words != nullptr && members.has(v))
            return pivot;
        return leaders != nullptr ? leaders[v] : isSettled(v) ? ~parts[v] : v;
    }
    /// Moves an edge to its ends' leaders. False if it has nothing more to tell.
    RESIDUA_HD bool keeps(Edge& edge) const {
        if (parts != nullptr)
            return !isSettled(edge.source) && parts[edge.source] == parts[edge.target];
        edge = {leaderOf(edge.source), leaderOf(edge.target)};
        return edge.source != edge.target;
    }
};

class Remainder {
public:
    /// Starts from the graph with each vertex drawn into its leader, and without the vertices that have no successor.
    Remainder(const Task& task, const DeviceGraph& graph, Findings findings);

    Index vertices() const { return liveCount_; }
    Index edges() const { return edgeCount_; }
    std::int64_t size() const { return std::int64_t{liveCount_} + edgeCount_; }
    /// Whether it has no more than the given size, and a small share of the graph's. By default, whether the serial
    /// search would take no longer than one more step.
    bool isSmall(std::int64_t most = 1 << 14) const { return size() <= std::min(most, graphSize_ / 16); }
    /// The vertices, which keep the graph's numbers, in no particular order.
    const Index* live() const { return live_.data(); }
    const Edge* edgeList() const { return edges_.data(); }
    Index graphVertices() const { return static_cast<Index>(nodes_.size()); }

    /// Draws vertices into their leaders, and drops settled components and the edges between parts.
    void apply(const Findings& findings);

    /// Removes vertices with few edges and joins their predecessors to their successors, so that long paths and cycles
    /// go in logarithmic time. It begins if half the vertices could go without adding edges, and goes on while each
    /// round takes an eighth off the size.
    void eliminate();

    /// What is left, numbered from 0. No step may follow.
    DeviceGraph renumbered();
    /// From the representatives of that graph, those of the graph that it started from.
    Buffer<Index> undo(const Buffer<Index>& ofRenumbered) const;

    struct alignas(16) Node {
        /// Degrees. For a vertex that is being bypassed, the heads of its lists of edges, counted from 1.
        Index in, out;
        unsigned rank; ///< its claim to be bypassed in this round
        unsigned outranked;
    };

    /// A path from source to target through a vertex that was removed.
    struct Bypass {
        Index source, via, target;
    };

private:
    enum Counter { keptEdges, listedBypasses, survivingVertices, counterCount };
    static constexpr Index randomAccessCost = 8;

    template <class T>
    List<T> listIn(const Buffer<T>& room, Counter counter) const {
        return {room.data(), counters_.data() + counter};
    }
    /// Moves on to the lists that a step has filled.
    void endStep(Buffer<Edge> edges, Buffer<Index> live, const Buffer<Bypass>& bypasses);

    /// Replaces most runs of links, the vertices with one way in and one way out, by single edges. False if that has
    /// removed less than a third of the vertices.
    bool shortenChains();
    /// Bypasses an independent set of vertices, and drops those with no way in or no way out.
    void bypassVertices();

    const Task& task_;
    Findings first_;
    Buffer<Node> nodes_;
    Buffer<Index> live_, counters_;
    Buffer<Edge> edges_;
    std::int64_t graphSize_;
    Index liveCount_ = 0, edgeCount_ = 0;
    std::vector<Buffer<Bypass>> steps_;
};

} // namespace residua::scc
