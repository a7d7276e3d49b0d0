// Colouring (Orzan, 2004). The largest key spreads forward; a vertex that keeps its own is a root, and what reaches
// it within its colour is its component. The colours become the parts.

#include "kernels/scc/parts.cuh"

namespace residua::scc {
namespace {

struct TakeOwnColour {
    PartsView s;
    RESIDUA_HD void operator()(Index i) const { s.slot[s.live[i]] = s.keyOf(s.live[i]); }
};

/// A vertex's mark is the last level that it was queued for.
struct SpreadColour {
    static constexpr bool revisits = true;
    PartsView s;
    RESIDUA_HD bool operator()(Hop hop) const {
        return s.counts(hop) && raiseTo(&s.slot[hop.to], peek(&s.slot[hop.from])) &&
               raiseTo(&s.mark[hop.to], hop.level + 1);
    }
};

struct ColoursToParts {
    PartsView s;
    RESIDUA_HD void operator()(Index i) const {
        const Index v = s.live[i];
        s.part[v] = vertexOf(s.slot[v]);
        s.mark[v] = 0;
    }
};

struct LabelQueued {
    PartsView s;
    RESIDUA_HD void operator()(Index i) const { s.part[s.queue[i]] = ~s.part[s.queue[i]]; }
};

} // namespace

void runColouring(const Task& task) {
    Parts parts(task);
    const PartsView s = parts.view();
    const auto colourOf = [&](Index v) { return vertexOf(parts.read(&s.slot[v])); };
    while (parts.beginRound()) {
        parts.forLive(TakeOwnColour{s});
        parts.queueLive();
        parts.record(StepKind::ownColour, {0, parts.liveCount()}, colourOf);
        parts.frontier().spread(parts.liveCount(), parts.forward(), SpreadColour{s},
                                parts.recorded("Spreading colours", StepKind::colour, colourOf));
        parts.forLive(ColoursToParts{s});
        const Index roots = parts.seedPivots();
        parts.record(StepKind::roots, {0, roots});
        const Index found = parts.closeBackward(roots);
        parts.record(StepKind::component, {0, found});
        forEach(task.exec, found, LabelQueued{s});
        parts.endRound();
    }
}

} // namespace residua::scc
