// Vertex elimination, which shrinks a graph without changing what reaches what.

#include "kernels/scc/remainder.cuh"

namespace residua::scc {
namespace {

using Node = Remainder::Node;
using Bypass = Remainder::Bypass;

/// A vertex is bypassed only if that adds at most `slack` edges, which at most doubles the edges in a round.
constexpr Index slack = 8;
/// Counts stop here, so that threads do not queue at a hub.
constexpr Index manyEdges = 32;

constexpr unsigned stays = 0, deadEnd = 1, lowestClaim = 2;

RESIDUA_HD bool isBypassed(const Node& node) {
    return node.rank >= lowestClaim && node.outranked == 0;
}

RESIDUA_HD void countEdge(Node* nodes, Edge edge) {
    if (peek(&nodes[edge.source].out) < manyEdges)
        fetchAdd(&nodes[edge.source].out, 1);
    if (peek(&nodes[edge.target].in) < manyEdges)
        fetchAdd(&nodes[edge.target].in, 1);
}

struct ClearDegrees {
    Node* nodes;
    const Index* live;
    RESIDUA_HD void operator()(Index i) const { nodes[live[i]] = {}; }
};

struct CountListedEdge {
    Node* nodes;
    const Edge* edges;
    RESIDUA_HD void operator()(Index i) const { countEdge(nodes, edges[i]); }
};

struct Census {
    Index links = 0; ///< vertices with one way in and one way out
    Index free = 0;  ///< those that can go without adding edges, links included

    RESIDUA_HD Census& operator+=(const Census& other) {
        links += other.links;
        free += other.free;
        return *this;
    }
};

struct TakeCensus {
    const Node* nodes;
    const Index* live;
    RESIDUA_HD Census operator()(Index i) const {
        const Index in = nodes[live[i]].in, out = nodes[live[i]].out;
        const bool free = in == 0 || out == 0 || (in < manyEdges && out < manyEdges && in * out <= in + out);
        return {in == 1 && out == 1 ? 1 : 0, free ? 1 : 0};
    }
};

/// The fewer edges a bypass adds, the higher its claim; a hash that changes with the round breaks ties.
struct Rank {
    Node* nodes;
    const Index* live;
    bool bypass;
    std::uint64_t round;

    RESIDUA_HD void operator()(Index i) const {
        const Index v = live[i], in = nodes[v].in, out = nodes[v].out;
        unsigned rank = in == 0 || out == 0 ? deadEnd : stays;
        if (rank == stays && bypass && in < manyEdges && out < manyEdges && in * out - in - out <= slack) {
            const auto thrift = static_cast<unsigned>(slack + 1 - (in * out - in - out));
            rank = thrift << 24 | static_cast<unsigned>(hash64(round << 32 | v) >> 40);
        }
        nodes[v] = {0, 0, rank, 0};
    }
};

struct Contest {
    Node* nodes;
    const Edge* edges;
    RESIDUA_HD void operator()(Index i) const {
        Node &source = nodes[edges[i].source], &target = nodes[edges[i].target];
        if (source.rank >= lowestClaim && target.rank >= lowestClaim)
            post(&(source.rank < target.rank ? source : target).outranked, 1);
    }
};

/// Adds an edge to the next round's graph. A table of recent edges catches most repeats; the others do no harm.
struct KeepEdge {
    Node* nodes;
    unsigned long long* recent;
    std::uint64_t slots;

    RESIDUA_HD void operator()(Edge edge, Appender<Edge>& kept) const {
        const auto key = static_cast<unsigned long long>(edge.source) << 32 | static_cast<unsigned>(edge.target);
        if (edge.source == edge.target || fetchAndStore(&recent[(hash64(key) >> 32) * slots >> 32], key) == key)
            return;
        countEdge(nodes, edge);
        kept.push(edge);
    }
};

/// An edge goes with a dead end, joins a list of the end that is bypassed, or is kept.
struct Route {
    const Edge* edges;
    Index* nextInList;
    KeepEdge keep;

    RESIDUA_HD void operator()(Index i, Appender<Edge>& kept) const {
        Node &source = keep.nodes[edges[i].source], &target = keep.nodes[edges[i].target];
        if (source.rank == deadEnd || target.rank == deadEnd)
            return;
        if (isBypassed(source))
            nextInList[i] = fetchAndStore(&source.out, i + 1);
        else if (isBypassed(target))
            nextInList[i] = fetchAndStore(&target.in, i + 1);
        else
            keep(edges[i], kept);
    }
};

struct ListBypasses {
    const Node* nodes;
    const Index* live;
    const Edge* edges;
    const Index* nextInList;

    RESIDUA_HD void operator()(Index i, Appender<Bypass>& bypasses) const {
        const Node node = nodes[live[i]];
        if (!isBypassed(node))
            return;
        for (Index in = node.in; in != 0; in = nextInList[in - 1])
            for (Index out = node.out; out != 0; out = nextInList[out - 1])
                bypasses.push({edges[in - 1].source, live[i], edges[out - 1].target});
    }
};

struct KeepBypass {
    List<Bypass> bypasses;
    KeepEdge keep;
    RESIDUA_HD void operator()(Index i, Appender<Edge>& kept) const {
        if (i < *bypasses.size)
            keep({bypasses.items[i].source, bypasses.items[i].target}, kept);
    }
};

struct ListSurvivors {
    const Node* nodes;
    const Index* live;
    RESIDUA_HD void operator()(Index i, Appender<Index>& survivors) const {
        if (const Node& node = nodes[live[i]]; node.rank != deadEnd && !isBypassed(node))
            survivors.push(live[i]);
    }
};

/// One link in so many stays, which cuts a long chain into runs that threads walk side by side. A walk that misses
/// them all still ends.
constexpr Index linksInRun = 32, longestWalk = 16 * linksInRun;

/// What a walk needs of a vertex, in one cache miss.
struct alignas(8) Link {
    static constexpr Index none = -1;
    Index next; ///< none if the vertex stays
    Index edge; ///< the one whose walk passed it, or none
};

struct PickLinks {
    const Node* nodes;
    const Index* live;
    Link* links;
    std::uint64_t round;

    RESIDUA_HD void operator()(Index i) const {
        const Index v = live[i];
        const bool goes = nodes[v].in == 1 && nodes[v].out == 1 && hash64(round << 32 | v) % linksInRun != 0;
        links[v] = {goes ? v : Link::none, Link::none};
    }
};

struct ConnectLinks {
    const Edge* edges;
    Link* links;
    RESIDUA_HD void operator()(Index i) const {
        if (Link& link = links[edges[i].source]; link.next != Link::none)
            link.next = edges[i].target;
    }
};

/// Stretches an edge that leaves a staying vertex over the links ahead of it, and counts them. Each link has one way
/// in, so no two walks meet; one that no walk reaches stays.
struct WalkChain {
    Edge* edges;
    Link* links;

    RESIDUA_HD Index operator()(Index i) const {
        if (links[edges[i].source].next != Link::none)
            return 0;
        Index at = edges[i].target, passed = 0;
        for (; passed < longestWalk && links[at].next != Link::none; ++passed) {
            links[at].edge = i;
            at = links[at].next;
        }
        edges[i].target = at;
        return passed;
    }
};

struct ListPassed {
    const Index* live;
    const Link* links;
    const Edge* edges;
    RESIDUA_HD void operator()(Index i, Appender<Bypass>& bypasses) const {
        if (const Index edge = links[live[i]].edge; edge != Link::none)
            bypasses.push({edges[edge].source, live[i], edges[edge].target});
    }
};

/// Keeps the vertices, or the edges out of those, that no walk has passed.
template <class Item>
struct KeepUnpassed {
    const Item* items;
    const Link* links;

    RESIDUA_HD static Index vertexOf(Index vertex) { return vertex; }
    RESIDUA_HD static Index vertexOf(Edge edge) { return edge.source; }
    RESIDUA_HD void operator()(Index i, Appender<Item>& kept) const {
        if (links[vertexOf(items[i])].edge == Link::none)
            kept.push(items[i]);
    }
};

} // namespace

void Remainder::eliminate() {
    Executor& exec = task_.exec;
    // Counting the degrees costs several sweeps, and seldom finds enough where vertices have many edges.
    if (isSmall() || edgeCount_ / 2 > liveCount_)
        return;
    task_.report("Counting edges");
    forEach(exec, liveCount_, ClearDegrees{nodes_.data(), live_.data()}, 2);
    forEach(exec, edgeCount_, CountListedEdge{nodes_.data(), edges_.data()}, randomAccessCost);
    const auto takeCensus = [&] { return sumOf(exec, liveCount_, TakeCensus{nodes_.data(), live_.data()}, 2); };
    const Census census = takeCensus();
    if (census.free <= liveCount_ / 2)
        return;
    for (bool pays = census.links > liveCount_ / 3; pays;)
        pays = shortenChains() && !isSmall() && takeCensus().links > liveCount_ / 3;
    for (bool pays = true; pays && !isSmall();) {
        const std::int64_t before = size();
        bypassVertices();
        pays = before - size() > before / 8;
    }
}

bool Remainder::shortenChains() {
    Executor& exec = task_.exec;
    task_.report("Shortening chains");
    task_.control.awaitTurn(1);
    const Buffer<Link> links(exec, nodes_.size());
    forEach(exec, liveCount_, PickLinks{nodes_.data(), live_.data(), links.data(), steps_.size()}, 2);
    forEach(exec, edgeCount_, ConnectLinks{edges_.data(), links.data()});
    const Index passed = sumOf(exec, edgeCount_, WalkChain{edges_.data(), links.data()}, randomAccessCost);

    // The degrees of those that stay have not changed. A ring may have become a loop, which the next round drops.
    task_.report("Shortening chains");
    Buffer<Edge> nextEdges(exec, edgeCount_ - passed);
    Buffer<Index> nextLive(exec, liveCount_ - passed);
    counters_.clear();
    collect(exec, liveCount_, listIn(steps_.emplace_back(exec, passed), listedBypasses),
            ListPassed{live_.data(), links.data(), edges_.data()}, 2);
    collect(exec, edgeCount_, listIn(nextEdges, keptEdges), KeepUnpassed<Edge>{edges_.data(), links.data()});
    collect(exec, liveCount_, listIn(nextLive, survivingVertices), KeepUnpassed<Index>{live_.data(), links.data()});
    edges_ = std::move(nextEdges);
    live_ = std::move(nextLive);
    edgeCount_ -= passed;
    liveCount_ -= passed;
    task_.result.recording.left.push_back(liveCount_);
    return passed > liveCount_ / 2;
}

void Remainder::bypassVertices() {
    Executor& exec = task_.exec;
    task_.report("Eliminating vertices");
    task_.control.awaitTurn(1);
    // Where twice the edges could not be counted, only dead ends go.
    const bool bypass = edgeCount_ <= std::numeric_limits<Index>::max() / 2;
    const Index mostBypasses = bypass ? 2 * edgeCount_ : 0;
    Buffer<Edge> nextEdges(exec, std::max(edgeCount_, mostBypasses));
    Buffer<Index> nextLive(exec, liveCount_);
    const Buffer<Index> nextInList(exec, edgeCount_);
    const Buffer<Bypass> listed(exec, mostBypasses);
    const auto recent = Buffer<unsigned long long>::zeros(exec, edgeCount_);
    counters_.clear();
    const List<Edge> kept = listIn(nextEdges, keptEdges);
    const List<Bypass> bypasses = listIn(listed, listedBypasses);
    const KeepEdge keep{nodes_.data(), recent.data(), recent.size()};

    forEach(exec, liveCount_, Rank{nodes_.data(), live_.data(), bypass, steps_.size()}, randomAccessCost);
    if (bypass)
        forEach(exec, edgeCount_, Contest{nodes_.data(), edges_.data()}, randomAccessCost);
    task_.report("Eliminating vertices");
    collect(exec, edgeCount_, kept, Route{edges_.data(), nextInList.data(), keep}, randomAccessCost);
    if (bypass) {
        collect(exec, liveCount_, bypasses, ListBypasses{nodes_.data(), live_.data(), edges_.data(), nextInList.data()},
                randomAccessCost);
        // The host knows the count already, and its threads get fixed shares of the range.
        collect(exec, exec.onGpu() ? mostBypasses : *bypasses.size, kept, KeepBypass{bypasses, keep}, randomAccessCost);
    }
    collect(exec, liveCount_, listIn(nextLive, survivingVertices), ListSurvivors{nodes_.data(), live_.data()},
            randomAccessCost);
    endStep(std::move(nextEdges), std::move(nextLive), listed);
}

} // namespace residua::scc
