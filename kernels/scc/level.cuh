#pragma once

#include "kernels/scc/device_graph.cuh"

#include <array>

namespace residua::scc {

/// The vertices that a traversal has just reached, as a range of its queue.
struct Level {
    std::int64_t begin = 0;
    Index size = 0;
    Index number = 0;

    /// Where the next level goes: after this one, or, if vertices may come again, in the queue's other half.
    RESIDUA_HD std::int64_t nextBegin(bool revisits, Index vertices) const {
        return !revisits ? begin + size : begin == 0 ? vertices : 0;
    }
};

/// An edge as a traversal meets it.
struct Hop {
    Index from, to;
    int way; ///< which of the traversal's adjacencies has it
    Index level;
};

template <std::size_t Count>
using Ways = std::array<Adjacency, Count>;

/// The edges of one vertex that a warp takes at a time; a vertex with more is shared among warps.
struct Piece {
    static constexpr Index edges = 256;
    Index vertex, firstEdge;
    int way;
};

/// A GPU traversal's counters. Three of each take turns, so that one barrier a level is enough: one is being filled,
/// one read and one cleared.
struct Tally {
    Index reached[3], pieces[3];
    Level stoppedAt;
};

} // namespace residua::scc
