#pragma once

#include "kernels/sparse/device_csr.hpp"

namespace residua {

/// Groups of neighbouring nodes, each of which becomes one node of the next level.
struct Aggregates {
    static constexpr Index none = -1; ///< for a node with no neighbour, which the smoother solves alone

    Index count = 0;
    Buffer<Index> ofNode;
};

/// Grows aggregates around nodes that lie at least three edges apart (Bell, Dalton and Olson, 2012).
/// `strong` holds the edges that count, and may hold the diagonal.
Aggregates aggregate(Executor& exec, const DeviceCsr& strong);

} // namespace residua
