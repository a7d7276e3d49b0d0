#pragma once

#include "kernels/exec/portable.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace residua {

/// Items that are joined into sets, each known by its lowest item.
class DisjointSets {
public:
    explicit DisjointSets(Index items) : parent_(items) { std::iota(parent_.begin(), parent_.end(), 0); }

    void join(Index one, Index other) {
        const Index a = lowest(one), b = lowest(other);
        parent_[std::max(a, b)] = std::min(a, b);
    }

    /// For each item, the lowest of its set.
    std::vector<Index> labels() && {
        for (Index& up : parent_)
            up = parent_[up];
        return std::move(parent_);
    }

private:
    Index lowest(Index item) {
        while (parent_[item] != item)
            item = parent_[item] = parent_[parent_[item]];
        return item;
    }

    std::vector<Index> parent_;
};

} // namespace residua
