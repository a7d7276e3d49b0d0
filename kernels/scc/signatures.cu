#include "kernels/scc/signatures.cuh"

namespace residua::scc {
namespace {

constexpr unsigned inverseOf(unsigned odd) {
    unsigned inverse = odd;
    for (int step = 0; step < 4; ++step)
        inverse *= 2 - odd * inverse;
    return inverse;
}

/// Ranks the vertices by a hash that can be undone.
struct RandomRanks {
    static constexpr unsigned first = 0x7feb352d, second = 0x846ca68b;
    static constexpr unsigned firstInverse = inverseOf(first), secondInverse = inverseOf(second);
    unsigned seed;

    RESIDUA_HD static unsigned fold(unsigned bits) { return bits ^ bits >> 16; }
    RESIDUA_HD unsigned rankOf(Index v) const { return fold((static_cast<unsigned>(v) ^ seed) * first) * second; }
    RESIDUA_HD Index vertexAt(unsigned rank) const {
        return static_cast<Index>(fold(rank * secondInverse) * firstInverse ^ seed);
    }
};

struct alignas(8) Signature {
    unsigned from, to; ///< the highest ranks known to reach the vertex, and to be reached by it

    RESIDUA_HD Signature read() const { return {peek(&from), peek(&to)}; }
    /// Two signatures with one hash only keep some edges for another round.
    RESIDUA_HD Index part() const { return static_cast<Index>(hash64(std::uint64_t{from} << 32 | to) >> 33); }
};

/// Counts the edges whose ends have something to tell each other.
struct PassRanks {
    Signature* signatures;
    const Edge* edges;

    RESIDUA_HD Index operator()(Index i) const {
        const Edge edge = edges[i];
        const Signature source = signatures[edge.source].read(), target = signatures[edge.target].read();
        if (source.from > target.from)
            raiseTo(&signatures[edge.target].from, source.from);
        if (target.to > source.to)
            raiseTo(&signatures[edge.source].to, target.to);
        return source.from > target.from || target.to > source.to ? 1 : 0;
    }
};

struct HaltIfNone {
    int* halted;
    RESIDUA_HD void operator()(Index count) const { *halted = count == 0 ? 1 : 0; }
};

constexpr Index sweepsInBatch = 8, costOfSweep = 8;

/// Runs a batch of sweeps with no word from the host. True once nothing changes.
bool sweepBatch(const Task& task, const Remainder& rest, Signature* signatures) {
    task.report("Spreading signatures");
    task.control.awaitTurn(1);
    const auto halted = Buffer<int>::zeros(task.exec, 1);
    const Executor::Gate gate(task.exec, halted.data());
    for (Index sweep = 0; sweep < sweepsInBatch; ++sweep)
        reduce(task.exec, rest.edges(), PassRanks{signatures, rest.edgeList()}, HaltIfNone{halted.data()}, costOfSweep);
    return halted.read() != 0;
}

/// The signatures of a random round, whose ranks name pivots.
struct Pivots {
    Signature* signatures;
    const Index* live;
    RandomRanks ranks;

    /// The pivot that lies on a cycle with a vertex, if one is known; otherwise the vertex.
    RESIDUA_HD Index leaderOf(Index v) const {
        return signatures[v].from == signatures[v].to ? ranks.vertexAt(signatures[v].from) : v;
    }
};

struct SignAtRandom {
    Pivots s;
    RESIDUA_HD void operator()(Index i) const {
        const unsigned rank = s.ranks.rankOf(s.live[i]);
        s.signatures[s.live[i]] = {rank, rank};
    }
};

/// A vertex lies between two pivots. It learns what they know, and tells each of the other, so that a rank crosses a
/// large component in a few sweeps.
struct JumpRanks {
    Pivots s;
    RESIDUA_HD void operator()(Index i) const {
        Signature& own = s.signatures[s.live[i]];
        const Signature known = own.read();
        Signature &before = s.signatures[s.ranks.vertexAt(known.from)],
                  &behind = s.signatures[s.ranks.vertexAt(known.to)];
        raiseTo(&own.from, peek(&before.from));
        raiseTo(&own.to, peek(&behind.to));
        raiseTo(&before.to, known.to);
        raiseTo(&behind.from, known.from);
    }
};

struct CountFollowers {
    Pivots s;
    RESIDUA_HD Index operator()(Index i) const { return s.leaderOf(s.live[i]) != s.live[i] ? 1 : 0; }
};

/// While ranks still spread, a pivot may follow a higher one.
struct NameLeaders {
    Pivots s;
    Index* leaders;
    RESIDUA_HD void operator()(Index i) const {
        Index leader = s.live[i];
        while (s.leaderOf(leader) != leader)
            leader = s.leaderOf(leader);
        leaders[s.live[i]] = leader;
    }
};

struct NamePartsAndComponents {
    Pivots s;
    Index* parts;
    RESIDUA_HD void operator()(Index i) const {
        const Index v = s.live[i];
        parts[v] = s.signatures[v].from == s.signatures[v].to ? ~s.leaderOf(v) : s.signatures[v].part();
    }
};

struct SignByHeight {
    Signature* signatures;
    const Index *live, *heights;
    RESIDUA_HD void operator()(Index i) const {
        const auto height = static_cast<unsigned>(heights[live[i]]);
        signatures[live[i]] = {height, ~height};
    }
};

struct NameParts {
    const Signature* signatures;
    const Index* live;
    Index* parts;
    RESIDUA_HD void operator()(Index i) const { parts[live[i]] = signatures[live[i]].part(); }
};

} // namespace

std::int64_t splitAtRandom(const Task& task, Remainder& rest, std::int64_t mostSweeps) {
    Executor& exec = task.exec;
    const Buffer<Signature> signatures(exec, rest.graphVertices());
    const auto round = task.result.recording.left.size();
    const Pivots pivots{signatures.data(), rest.live(), {static_cast<unsigned>(hash64(round))}};
    forEach(exec, rest.vertices(), SignAtRandom{pivots});
    Buffer<Index> names(exec, rest.graphVertices());
    for (std::int64_t sweeps = sweepsInBatch; sweeps <= mostSweeps; sweeps += sweepsInBatch) {
        if (sweepBatch(task, rest, signatures.data())) {
            forEach(exec, rest.vertices(), NamePartsAndComponents{pivots, names.data()});
            rest.apply({.parts = std::move(names)});
            return sweeps;
        }
        if (sumOf(exec, rest.vertices(), CountFollowers{pivots}) > rest.vertices() / 4) {
            forEach(exec, rest.vertices(), NameLeaders{pivots, names.data()});
            rest.apply({.leaders = std::move(names)});
            return sweeps;
        }
        for (int jump = 0; jump < 2; ++jump)
            forEach(exec, rest.vertices(), JumpRanks{pivots}, costOfSweep);
    }
    return 0;
}

void splitByHeight(const Task& task, Remainder& rest, const Buffer<Index>& heights, std::int64_t mostSweeps) {
    const Buffer<Signature> signatures(task.exec, rest.graphVertices());
    forEach(task.exec, rest.vertices(), SignByHeight{signatures.data(), rest.live(), heights.data()});
    for (std::int64_t sweeps = sweepsInBatch; sweeps <= mostSweeps; sweeps += sweepsInBatch)
        if (sweepBatch(task, rest, signatures.data())) {
            Buffer<Index> parts(task.exec, rest.graphVertices());
            forEach(task.exec, rest.vertices(), NameParts{signatures.data(), rest.live(), parts.data()});
            rest.apply({.parts = std::move(parts)});
            return;
        }
}

} // namespace residua::scc
