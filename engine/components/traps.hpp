#pragma once

#include "engine/components/components.hpp"
#include "engine/model/graph.hpp"

namespace residua {

/// Where a system can get stuck: a component that the initial state reaches and no edge leaves. The initial state's
/// own is none, unless it is a deadlock.
struct Trap {
    Index entry;     ///< its state that is nearest to the initial one
    Index steps;     ///< of a shortest run there
    bool isDeadlock; ///< a single state with no edge at all
};

struct Traps {
    static constexpr Index unreached = -1;

    std::vector<Trap> all;       ///< the nearest first
    std::vector<Index> previous; ///< each state's predecessor on a shortest run; the initial state is its own
    Index reached = 0;           ///< states

    /// The states of a shortest run from the initial state, both ends included.
    std::vector<Index> runInto(const Trap& trap) const;
    /// The edges of the runs into the first `count` traps, each once.
    std::vector<Digraph::Edge> edgesInto(std::size_t count) const;
};

/// The graph must have an initial state. Throws Cancelled.
Traps findTraps(const Graph& graph, const Components& components, TaskControl& control = TaskControl::none());

} // namespace residua
