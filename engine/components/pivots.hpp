#pragma once

// Distances from a few pivots that lie far apart. A layout needs no others (Brandes and Pich, 2006).

#include "kernels/base/portable.hpp"

#include <algorithm>
#include <limits>
#include <vector>

namespace residua {

/// Lists the vertices that `source` reaches, and gives each its distance in `hops`, where they must be negative before.
std::vector<Index> searchFrom(const auto& graph, Index source, std::vector<Index>& hops) {
    std::vector<Index> reached{source};
    hops[source] = 0;
    for (std::size_t next = 0; next < reached.size(); ++next)
        for (const Index other : graph.successors(reached[next]))
            if (hops[other] < 0) {
                hops[other] = hops[reached[next]] + 1;
                reached.push_back(other);
            }
    return reached;
}

/// Calls visit(pivot) for `count` vertices of a part that no edge leaves, each farthest from those before it, while
/// `hops` holds the part's distances from it. A vertex that it cannot reach counts as one hop past the farthest.
void forEachPivot(const auto& graph, const std::vector<Index>& part, Index pivot, std::size_t count,
                  std::vector<Index>& hops, const auto& visit) {
    std::vector<Index> nearest(part.size(), std::numeric_limits<Index>::max());
    for (; count > 0; --count) {
        for (const Index vertex : part)
            hops[vertex] = -1;
        const Index farthest = searchFrom(graph, pivot, hops).back();
        for (std::size_t k = 0; k < part.size(); ++k) {
            if (hops[part[k]] < 0)
                hops[part[k]] = hops[farthest] + 1;
            nearest[k] = std::min(nearest[k], hops[part[k]]);
        }
        visit(pivot);
        pivot = part[std::ranges::max_element(nearest) - nearest.begin()];
    }
}

} // namespace residua
