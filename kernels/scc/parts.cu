#include "kernels/scc/parts.cuh"

namespace residua::scc {
namespace {

struct CountDegrees : VisitsOnce {
    PartsView s;
    RESIDUA_HD bool operator()(Hop hop) const {
        if (s.counts(hop)) {
            fetchAdd(&s.out[hop.from], 1);
            fetchAdd(&s.in[hop.to], 1);
        }
        return false;
    }
};

/// A trimmed vertex takes its edges away, both ways; a neighbour that loses its last one follows it.
struct Trim : VisitsOnce {
    PartsView s;
    RESIDUA_HD bool operator()(Hop hop) const {
        return s.counts(hop) && fetchAdd(&(hop.way == 0 ? s.in : s.out)[hop.to], -1) == 1 &&
               claimBit(&s.mark[hop.to], trimmed);
    }
};

struct Close : VisitsOnce {
    PartsView s;
    Index bit, within;
    RESIDUA_HD bool operator()(Hop hop) const {
        return (peek(&s.mark[hop.to]) & (bit | within)) == within && s.counts(hop) && claimBit(&s.mark[hop.to], bit);
    }
};

struct MarkQueued {
    PartsView s;
    Index bit;
    RESIDUA_HD void operator()(Index i) const { s.mark[s.queue[i]] |= bit; }
};

struct ResetLive {
    PartsView s;
    RESIDUA_HD void operator()(Index i) const {
        const Index v = s.live[i];
        s.mark[v] = s.in[v] = s.out[v] = 0;
        post(&s.slot[s.part[v]], 0);
    }
};

struct SeedDeadEnds {
    PartsView s;
    RESIDUA_HD void operator()(Index i, Appender<Index>& seeds) const {
        if (const Index v = s.live[i]; s.in[v] == 0 || s.out[v] == 0) {
            s.mark[v] = trimmed;
            seeds.push(v);
        }
    }
};

struct LabelQueuedAlone {
    PartsView s;
    RESIDUA_HD void operator()(Index i) const { s.part[s.queue[i]] = ~s.queue[i]; }
};

struct SeedUnlabelled {
    PartsView s;
    RESIDUA_HD void operator()(Index i, Appender<Index>& seeds) const {
        if (s.part[s.live[i]] >= 0)
            seeds.push(s.live[i]);
    }
};

struct Stand {
    PartsView s;
    RESIDUA_HD void operator()(Index i) const { raiseTo(&s.slot[s.part[s.live[i]]], s.keyOf(s.live[i])); }
};

struct NameAfterPivot {
    PartsView s;
    RESIDUA_HD void operator()(Index i) const { s.part[s.live[i]] = vertexOf(s.slot[s.part[s.live[i]]]); }
};

struct SeedPivots {
    PartsView s;
    RESIDUA_HD void operator()(Index i, Appender<Index>& seeds) const {
        if (s.part[s.live[i]] == s.live[i])
            seeds.push(s.live[i]);
    }
};

struct Complement {
    Index* values;
    RESIDUA_HD void operator()(Index i) const { values[i] = ~values[i]; }
};

} // namespace

Parts::Parts(const Task& task)
    : task_(task), graph_(upload(task)), reversed_(transpose(task, graph_)), frontier_(task, graph_),
      part_(Buffer<Index>::zeros(task.exec, graph_.vertices())), mark_(task.exec, part_.size()),
      in_(task.exec, part_.size()), out_(task.exec, part_.size()), live_(task.exec, part_.size()),
      slot_(task.exec, part_.size()), liveCount_(graph_.vertices()) {
    forLive(Enumerate{live_.data()});
}

PartsView Parts::view() const {
    return {part_.data(), mark_.data(), in_.data(), out_.data(), slot_.data(), live_.data(), frontier_.queue().data()};
}

bool Parts::beginRound() {
    if (liveCount_ > 0)
        trim();
    if (liveCount_ > 0)
        return true;
    slot_ = {};
    forEach(task_.exec, graph_.vertices(), Complement{part_.data()});
    deliver(task_, part_);
    return false;
}

void Parts::trim() {
    forLive(ResetLive{view()});
    queueLive();
    countDegrees(liveCount_);
    const Index seeds = frontier_.seed(liveCount_, SeedDeadEnds{view()});
    if (seeds == 0)
        return;
    record(StepKind::trim, {0, seeds});
    const Index gone = frontier_.spread(seeds, Ways<2>{graph_.adjacency(), reversed_.adjacency()}, Trim{{}, view()},
                                        recorded("Trimming", StepKind::trim));
    forEach(task_.exec, gone, LabelQueuedAlone{view()});
    dropLabelled();
}

void Parts::countDegrees(Index queued) {
    frontier_.spread(queued, forward(), CountDegrees{{}, view()}, {"Counting edges"});
}

Index Parts::choosePivots() {
    forLive(Stand{view()});
    forLive(NameAfterPivot{view()});
    const Index pivots = seedPivots();
    record(StepKind::pivots, {0, pivots});
    return pivots;
}

Index Parts::seedPivots() {
    return frontier_.seed(liveCount_, SeedPivots{view()});
}

Index Parts::closeForward(Index seeds) {
    forEach(task_.exec, seeds, MarkQueued{view(), seenForward});
    return frontier_.spread(seeds, forward(), Close{{}, view(), seenForward, 0},
                            recorded("Searching forward", StepKind::forward));
}

Index Parts::closeBackward(Index seeds, Index within) {
    forEach(task_.exec, seeds, MarkQueued{view(), seenBackward});
    return frontier_.spread(seeds, Ways<1>{reversed_.adjacency()}, Close{{}, view(), seenBackward, within},
                            recorded("Searching backward", StepKind::backward));
}

void Parts::endRound() {
    dropLabelled();
    record(StepKind::split, {0, liveCount_}, [&](Index v) { return part_.read(v); });
    task_.result.recording.left.push_back(liveCount_);
}

void Parts::dropLabelled() {
    liveCount_ = frontier_.seed(liveCount_, SeedUnlabelled{view()});
    task_.exec.backend().copy(live_.data(), frontier_.queue().data(), liveCount_ * sizeof(Index));
}

void Parts::queueLive() {
    task_.exec.backend().copy(frontier_.queue().data(), live_.data(), liveCount_ * sizeof(Index));
}

void Parts::record(StepKind kind, Level range, const GroupOf& groupOf) const {
    Recording& recording = task_.result.recording;
    if (!recording.keepsSteps)
        return;
    std::vector<Index> vertices(range.size), groups(groupOf ? range.size : 0);
    frontier_.queue().downloadTo(vertices, range.begin);
    std::ranges::sort(vertices);
    if (groupOf)
        std::ranges::transform(vertices, groups.begin(), groupOf);
    recording.add(kind, std::move(vertices), std::move(groups));
}

SpreadOptions Parts::recorded(std::string_view stage, StepKind kind, const GroupOf& groupOf) const {
    SpreadOptions options{stage};
    if (task_.result.recording.keepsSteps)
        options.onLevel = [=, this](Level level) { record(kind, level, groupOf); };
    return options;
}

} // namespace residua::scc
