#pragma once

// The state and the steps that Forward-Backward, Colouring and OBF share, after Barnat, Bauch, Brim and Češka,
// "Computing strongly connected components in parallel on CUDA" (2011). The vertices that have no component yet are
// divided into parts that share none. All parts advance together, and an edge counts only within a part.

#include "kernels/scc/frontier.cuh"

namespace residua::scc {

/// Orders the vertices as pivots: a priority above the vertex's number.
using Key = unsigned long long;

RESIDUA_HD inline Index vertexOf(Key key) {
    return static_cast<Index>(key & 0xffffffffU);
}

enum Mark : Index { trimmed = 1, seenForward = 2, seenBackward = 4, firstFreeMark = 8 };

/// The arrays, as loop bodies hold them.
struct PartsView {
    Index* part; ///< a vertex that names the part; once the component is known, ~(a vertex that names that)
    Index* mark;
    Index* in; ///< degrees within the part, after trimming
    Index* out;
    Key* slot;
    const Index* live;
    Index* queue;

    RESIDUA_HD bool counts(Hop hop) const { return part[hop.to] == part[hop.from] && hop.to != hop.from; }
    RESIDUA_HD bool has(Index vertex, Index bit) const { return (peek(&mark[vertex]) & bit) != 0; }

    /// Well-connected vertices come first, as they tend to lie in large components. Among like ones a hash decides,
    /// so that a chain is cut at a random place whatever its numbering.
    RESIDUA_HD Key keyOf(Index vertex) const {
        Key magnitude = 0;
        for (auto paths = static_cast<Key>(in[vertex]) * out[vertex]; paths > 1; paths /= 4)
            ++magnitude;
        return magnitude << 58 | hash64(vertex) >> 38 << 32 | static_cast<Key>(vertex);
    }
};

class Parts {
public:
    explicit Parts(const Task& task);

    /// Trims, leaving the live vertices unmarked and their degrees counted. When none are left, it delivers the
    /// labels and returns false.
    bool beginRound();

    /// Takes the vertex with the largest key in each part, names the part after it, and seeds the queue with it.
    Index choosePivots();
    /// Seeds the queue with the live vertices that name their own part.
    Index seedPivots();

    /// Marks what the queue's seeds reach within their parts. The queue then holds them all; returns how many.
    Index closeForward(Index seeds);
    /// The same against the edges, among the vertices that have the marks in `within`.
    Index closeBackward(Index seeds, Index within = 0);
    /// Adds the edges that leave the first vertices of the queue to `in` and `out`.
    void countDegrees(Index queued);
    /// Drops the vertices that have got their component from the live ones.
    void endRound();
    /// Seeds the queue with all live vertices.
    void queueLive();

    PartsView view() const;
    Frontier& frontier() { return frontier_; }
    Ways<1> forward() const { return {graph_.adjacency()}; }
    Index liveCount() const { return liveCount_; }

    /// Queues body(i) for each place in the list of live vertices.
    template <class Body>
    void forLive(const Body& body) {
        forEach(task_.exec, liveCount_, body, 4);
    }

    /// If steps are kept, notes a range of the queue. `groupOf` gives a vertex's group in the step.
    using GroupOf = std::function<Index(Index)>;
    void record(StepKind kind, Level range, const GroupOf& groupOf = {}) const;
    /// Options that record each level of a traversal likewise.
    SpreadOptions recorded(std::string_view stage, StepKind kind, const GroupOf& groupOf = {}) const;
    /// Reads one element of an array of view(), for a GroupOf.
    template <class T>
    T read(const T* element) const {
        T value{};
        task_.exec.backend().copy(&value, element, sizeof(T));
        task_.exec.synchronise();
        return value;
    }

private:
    void trim();
    void dropLabelled();

    const Task& task_;
    DeviceGraph graph_, reversed_;
    Frontier frontier_;
    Buffer<Index> part_, mark_, in_, out_, live_;
    Buffer<Key> slot_;
    Index liveCount_;
};

} // namespace residua::scc
