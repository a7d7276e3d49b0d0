#include "kernels/scc/team_search.hpp"

#include "kernels/exec/atomics.cuh"
#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/loops_host.hpp"

#include <atomic>
#include <limits>
#include <utility>

namespace residua::scc {
namespace {

/// The cores share a word for each vertex. A closed vertex has its label's complement, which is negative.
using Words = std::span<Index>;

/// What a core knows of a vertex, if not its place among the core's open vertices.
constexpr Index unseen = -1, ignored = std::numeric_limits<Index>::max();

/// The rule of searchTogether(). An open vertex's word names its part. Several cores may have it open, so each keeps
/// the places in a hash table of its own.
class SharedVertices {
public:
    /// Cores that meet part again, because each goes round a vertex's edges from a random one.
    static constexpr bool scatters = true;

    explicit SharedVertices(Words words) : words_(words.data()), heads_(std::size_t{1} << hashBits, unseen) {}

    bool beginAt(Index root) { return (part_ = peek(&words_[root])) >= 0; }
    Index placeOf(Index v, std::span<const Index> open) const {
        if (peek(&words_[v]) != part_)
            return ignored;
        Index place = heads_[slotOf(v)];
        while (place != unseen && open[place] != v)
            place = earlier_[place];
        return place;
    }
    bool open(Index v, Index place) {
        earlier_.push_back(std::exchange(heads_[slotOf(v)], place));
        return true;
    }
    /// A core that skips what another is just closing finds only a piece of that component. The first to close any of
    /// it has found it whole, so the smallest label is the right one.
    void close(Index v, Index label) {
        heads_[slotOf(v)] = earlier_.back();
        earlier_.pop_back();
        closed_ += int{peek(&words_[v]) >= 0};
        raiseTo(reinterpret_cast<unsigned*>(&words_[v]), ~static_cast<unsigned>(label));
    }
    Index takeGain() { return std::exchange(closed_, 0); }

private:
    static constexpr int hashBits = 16;
    static unsigned slotOf(Index v) { return static_cast<unsigned>(v) * 0x9e3779b9U >> (32 - hashBits); }

    Index* words_;
    std::vector<Index> heads_, earlier_;
    Index part_ = 0, closed_ = 0;
};

/// The rule of searchApart(). A word is 0 until a core claims the vertex, and then has 1 + its place with that core.
class ClaimedVertices {
public:
    static constexpr bool scatters = false;

    explicit ClaimedVertices(Words words) : words_(words.data()) {}

    bool beginAt(Index root) const { return peek(&words_[root]) == 0; }
    Index placeOf(Index v, std::span<const Index> open) const {
        const Index word = peek(&words_[v]);
        if (word == 0)
            return unseen;
        return word > 0 && word <= std::ssize(open) && open[word - 1] == v ? word - 1 : ignored;
    }
    bool open(Index v, Index place) const {
        Index unclaimed = 0;
        return std::atomic_ref(words_[v]).compare_exchange_strong(unclaimed, place + 1, std::memory_order_relaxed);
    }
    void close(Index v, Index label) {
        post(&words_[v], ~label);
        followers_ += int{v != label};
    }
    Index takeGain() { return std::exchange(followers_, 0); }

private:
    Index* words_;
    Index followers_ = 0;
};

/// What the cores of one search have in common.
struct Team {
    GraphView graph;
    Words words;
    /// The search is given up if a core has more vertices open than this, or makes so many visits that do not pay.
    Index patience;
    CancelScope* scope = CancelScope::current();
    alignas(64) std::atomic<Index> nextTicket = 0;
    std::atomic<Index> gain = 0; ///< as the rule counts it
    std::atomic<std::int64_t> visits = 0;
    std::atomic<bool> gaveUp = false;
};

/// One core's search. A vertex's place among the open ones serves as its visit number.
template <class Rule>
class CoreSearch {
public:
    CoreSearch(Team& team, int core)
        : team_(team), start_(team.graph.start.data()), targets_(team.graph.targets.data()), rule_(team.words),
          random_(hash64(core)) {}

    /// Successive tickets give blocks of roots that lie far apart.
    void run() {
        constexpr std::int64_t rootsInBlock = 4096;
        const std::int64_t vertices = team_.graph.vertices();
        const std::int64_t blocksInShare = divideUp(vertices, cores_ * rootsInBlock);
        for (Index ticket = team_.nextTicket++; ticket < cores_ * blocksInShare; ticket = team_.nextTicket++) {
            const std::int64_t first = (ticket % cores_ * blocksInShare + ticket / cores_) * rootsInBlock;
            for (std::int64_t root = first; root < std::min(vertices, first + rootsInBlock); ++root)
                if (rule_.beginAt(static_cast<Index>(root)) && !searchFrom(static_cast<Index>(root)))
                    return;
        }
        team_.gain += rule_.takeGain();
    }

private:
    static constexpr Index visitsBetweenLooks = 1024;

    struct Call {
        Index place, lowLink;
        Index edge, left; ///< the next edge, and how many are still to come
        Index begin, end;
    };

    bool searchFrom(Index root) {
        if (!rule_.open(root, 0))
            return true;
        for (Call call = enter(root);;) {
            if (visits_ >= visitsBetweenLooks && !goesOn())
                return false;
            if (const Index next = nextUnseen(call); next != unseen) {
                calls_.push_back(call);
                call = enter(next);
                continue;
            }
            const Index lowLink = call.lowLink;
            if (lowLink == call.place)
                closeComponent(call.place);
            if (calls_.empty())
                return true;
            call = calls_.back();
            calls_.pop_back();
            call.lowLink = std::min(call.lowLink, lowLink);
        }
    }

    /// Opens the call's next successor that is new to this core, if there is one.
    Index nextUnseen(Call& call) {
        while (call.left-- > 0) {
            const Index next = targets_[call.edge];
            call.edge = call.edge + 1 < call.end ? call.edge + 1 : call.begin;
            if (const Index place = rule_.placeOf(next, open_); place != unseen)
                call.lowLink = std::min(call.lowLink, place);
            else if (rule_.open(next, static_cast<Index>(open_.size())))
                return next;
        }
        return unseen;
    }

    Call enter(Index vertex) {
        constexpr Index ahead = 8;
        const Index place = static_cast<Index>(open_.size()), begin = start_[vertex], end = start_[vertex + 1];
        open_.push_back(vertex);
        ++visits_;
        for (Index edge = begin; edge < begin + std::min(ahead, end - begin); ++edge) {
            __builtin_prefetch(&team_.words[targets_[edge]]);
            __builtin_prefetch(&start_[targets_[edge]]);
        }
        random_ = random_ * 6364136223846793005ULL + 1;
        const Index skipped = Rule::scatters ? static_cast<Index>((random_ >> 32) * (end - begin) >> 32) : 0;
        return {place, place, begin + skipped, end - begin, begin, end};
    }

    void closeComponent(Index place) {
        const Index smallest = *std::min_element(open_.begin() + place, open_.end());
        for (; std::ssize(open_) > place; open_.pop_back())
            rule_.close(open_.back(), smallest);
    }

    bool goesOn() {
        checkCancel(team_.scope);
        const Index gain = team_.gain += rule_.takeGain();
        // Visits pay if each core makes a quarter fewer than the serial search would.
        const std::int64_t visitsOfEach = (team_.visits += std::exchange(visits_, 0)) / cores_;
        if (std::ssize(open_) > team_.patience || visitsOfEach - gain / 4 * 3 > team_.patience)
            team_.gaveUp = true;
        return !team_.gaveUp;
    }

    Team& team_;
    const Index *start_, *targets_;
    Rule rule_;
    std::uint64_t random_;
    std::vector<Call> calls_;
    std::vector<Index> open_; ///< visited vertices whose component is not yet closed
    std::int64_t cores_ = hostThreads();
    Index visits_ = 0; ///< since the last look at the team's progress
};

/// Calls body(v) for each vertex, on all cores.
template <class Body>
void forVertices(Index vertices, const Body& body) {
    host::inRuns(vertices, 1 << 14, vertices, [&](std::int64_t begin, std::int64_t end) {
        for (auto v = static_cast<Index>(begin); v < end; ++v)
            body(v);
    });
}

template <class Rule>
void searchOnAllCores(Team& team) {
    host::forChunks(hostThreads(), std::int64_t{8} * team.graph.vertices(),
                    [&](std::int64_t core) { CoreSearch<Rule>(team, static_cast<int>(core)).run(); });
    if (!team.gaveUp)
        forVertices(team.graph.vertices(), [words = team.words](Index v) { words[v] = ~words[v]; });
}

/// Names each vertex's part after the vertex furthest back on the slope that it reaches. A sweep against the slope
/// carries that name over any number of edges that follow it. False if the names do not come to rest.
bool cutAlong(GraphView graph, Slope slope, Words parts) {
    constexpr int mostSweeps = 64;
    const Index vertices = graph.vertices();
    // A name counts from the slope's end, so the highest is wanted.
    const auto turned = [=](Index k) { return slope == Slope::up ? vertices - 1 - k : k; };
    forVertices(vertices, [=](Index v) { parts[v] = turned(v); });
    Index fewestChanges = vertices;
    for (int sweep = 0; sweep < mostSweeps; ++sweep) {
        std::atomic<Index> changes = 0;
        host::inRuns(vertices, 1 << 14, vertices + std::ssize(graph.targets),
                     [&](std::int64_t begin, std::int64_t end) {
                         Index changed = 0;
                         for (auto k = static_cast<Index>(begin); k < end; ++k) {
                             const Index v = turned(k), own = peek(&parts[v]);
                             Index name = peek(&parts[turned(own)]);
                             for (Index edge = graph.start[v]; edge < graph.start[v + 1]; ++edge)
                                 name = std::max(name, peek(&parts[graph.targets[edge]]));
                             if (name > own) {
                                 post(&parts[v], name);
                                 ++changed;
                             }
                         }
                         changes += changed;
                     });
        if (changes == 0)
            return true;
        // A name that has come round a long cycle is flooding the graph.
        if (changes / 2 > fewestChanges + vertices / 1024)
            break;
        fewestChanges = std::min<Index>(fewestChanges, changes);
    }
    return false;
}

} // namespace

bool searchTogether(GraphView graph, Slope slope, std::span<Index> labels) {
    if (slope == Slope::none || !cutAlong(graph, slope, labels))
        forVertices(graph.vertices(), [=](Index v) { labels[v] = 0; });
    Team team{graph, labels, graph.vertices() / largeComponentShare};
    searchOnAllCores<SharedVertices>(team);
    return !team.gaveUp;
}

Index searchApart(GraphView graph, std::span<Index> leaders) {
    forVertices(graph.vertices(), [=](Index v) { leaders[v] = 0; });
    Team team{graph, leaders, graph.vertices()};
    searchOnAllCores<ClaimedVertices>(team);
    return team.gain;
}

} // namespace residua::scc
