// Forward-Backward (Fleischer, Hendrickson and Pınar, 2000) with trimming (McLendon and others, 2005). What a pivot
// reaches and what reaches it meet in its component; each of the three rests is a part.

#include "kernels/scc/parts.cuh"

namespace residua::scc {
namespace {

/// Where the name of a vertex's new part is agreed on; null if the part keeps the pivot's name. The degrees are free.
RESIDUA_HD Index* nameSlot(const PartsView& s, Index v) {
    return s.mark[v] == seenForward ? &s.out[s.part[v]] : s.mark[v] == seenBackward ? &s.in[s.part[v]] : nullptr;
}

/// Every vertex writes itself, with no atomics; whichever stays names the part.
struct ProposeName {
    PartsView s;
    RESIDUA_HD void operator()(Index i) const {
        if (Index* name = nameSlot(s, s.live[i]))
            post(name, s.live[i]);
    }
};

struct Split {
    PartsView s;
    RESIDUA_HD void operator()(Index i) const {
        const Index v = s.live[i];
        if (const Index* name = nameSlot(s, v))
            s.part[v] = *name;
        else if (s.mark[v] == (seenForward | seenBackward))
            s.part[v] = ~s.part[v];
    }
};

struct SeedLabelled {
    PartsView s;
    RESIDUA_HD void operator()(Index i, Appender<Index>& seeds) const {
        if (s.part[s.live[i]] < 0)
            seeds.push(s.live[i]);
    }
};

} // namespace

void runForwardBackward(const Task& task) {
    Parts parts(task);
    while (parts.beginRound()) {
        const Index pivots = parts.choosePivots();
        parts.closeForward(pivots);
        parts.closeBackward(pivots);
        parts.forLive(ProposeName{parts.view()});
        parts.forLive(Split{parts.view()});
        if (task.result.recording.keepsSteps)
            parts.record(StepKind::component,
                         {0, parts.frontier().seed(parts.liveCount(), SeedLabelled{parts.view()})});
        parts.endRound();
    }
}

} // namespace residua::scc
