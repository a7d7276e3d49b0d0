// OBF (Barnat and Moravec, 2006). What a pivot reaches is cut, from the pivot on, into slices that share no component.
// O peels off the reached vertices that have no predecessor left; B closes the other reached ones backward into a
// slice; F removes the slice and reaches its successors. The first slice is the pivot's component.
//
// Parts keep the pivot's name until the round ends. Meanwhile `out` holds each vertex's next part, `in` counts its
// predecessors that are not yet sliced off, and seenBackward marks the ones that are.

#include "kernels/scc/parts.cuh"

namespace residua::scc {
namespace {

constexpr Index reachedMark = firstFreeMark;

struct ClearInDegree {
    PartsView s;
    RESIDUA_HD void operator()(Index i) const { s.in[s.queue[i]] = 0; }
};

struct SeedUnreached {
    PartsView s;
    RESIDUA_HD void operator()(Index i, Appender<Index>& seeds) const {
        if (!s.has(s.live[i], seenForward))
            seeds.push(s.live[i]);
    }
};

/// Every queued vertex writes itself, with no atomics; whichever stays names the new part.
struct ProposeQueuedName {
    PartsView s;
    RESIDUA_HD void operator()(Index i) const { post(&s.slot[s.part[s.queue[i]]], static_cast<Key>(s.queue[i])); }
};

struct TakeQueuedName {
    PartsView s;
    RESIDUA_HD void operator()(Index i) const { s.out[s.queue[i]] = vertexOf(s.slot[s.part[s.queue[i]]]); }
};

struct TakePivotsLabel {
    PartsView s;
    RESIDUA_HD void operator()(Index i) const { s.out[s.queue[i]] = ~s.part[s.queue[i]]; }
};

/// F and O in one traversal: whatever leaves reaches its successors, and one that loses its last predecessor leaves.
struct Peel : VisitsOnce {
    PartsView s;
    List<Index> reached;

    RESIDUA_HD bool operator()(Hop hop) const {
        if (!s.counts(hop) || s.has(hop.to, seenBackward))
            return false;
        if (fetchAdd(&s.in[hop.to], -1) == 1) {
            fetchOr(&s.mark[hop.to], seenBackward);
            s.out[hop.to] = ~hop.to;
            return true;
        }
        if (claimBit(&s.mark[hop.to], reachedMark))
            reached.items[fetchAdd(reached.size, 1)] = hop.to;
        return false;
    }
};

struct SeedUnpeeled {
    PartsView s;
    const Index* reached;
    RESIDUA_HD void operator()(Index i, Appender<Index>& seeds) const {
        if (!s.has(reached[i], seenBackward))
            seeds.push(reached[i]);
    }
};

struct MoveToNextPart {
    PartsView s;
    RESIDUA_HD void operator()(Index i) const { s.part[s.live[i]] = s.out[s.live[i]]; }
};

} // namespace

void runObf(const Task& task) {
    Parts parts(task);
    Executor& exec = task.exec;
    Frontier& frontier = parts.frontier();
    const PartsView s = parts.view();
    Buffer<Index> reachedCount(exec, 1);
    const List<Index> reached{s.queue + task.graph.vertices(), reachedCount.data()};
    const auto makeParts = [&](Index queued) {
        forEach(exec, queued, ProposeQueuedName{s});
        forEach(exec, queued, TakeQueuedName{s});
    };

    while (parts.beginRound()) {
        const Index range = parts.closeForward(parts.choosePivots());
        forEach(exec, range, ClearInDegree{s});
        parts.countDegrees(range);
        makeParts(frontier.seed(parts.liveCount(), SeedUnreached{s}));

        Index slice = parts.closeBackward(parts.seedPivots(), seenForward);
        parts.record(StepKind::component, {0, slice});
        forEach(exec, slice, TakePivotsLabel{s});
        while (slice > 0) {
            reachedCount.clear();
            frontier.spread(slice, parts.forward(), Peel{{}, s, reached}, parts.recorded("Peeling", StepKind::peel));
            const Index seeds = frontier.seed(reachedCount.read(), SeedUnpeeled{s, reached.items});
            parts.record(StepKind::reached, {0, seeds});
            slice = parts.closeBackward(seeds, seenForward);
            makeParts(slice);
            parts.record(StepKind::slice, {0, slice}, [&](Index v) { return parts.read(&s.out[v]); });
        }
        parts.forLive(MoveToNextPart{s});
        parts.endRound();
    }
}

} // namespace residua::scc
