#pragma once

#include "kernels/base/portable.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <vector>

namespace residua {

/// A concurrent union-find, in which each set is named by its lowest item. The result does not depend on the order in
/// which threads join.
class DisjointSets {
public:
    explicit DisjointSets(Index items) : parent_(items) { std::iota(parent_.begin(), parent_.end(), 0); }

    void join(Index one, Index other) {
        while ((one = lowest(one)) != (other = lowest(other))) {
            Index higher = std::max(one, other);
            if (parentOf(higher).compare_exchange_strong(higher, std::min(one, other), relaxed))
                return;
        }
    }

    /// It may miss a join that another thread is making.
    bool areJoined(Index one, Index other) { return lowest(one) == lowest(other); }

    /// For each item, the lowest of its set.
    std::vector<Index> labels() && {
        for (Index& up : parent_)
            up = parent_[up];
        return std::move(parent_);
    }

    /// Numbers the sets from 0, and returns each item's number and their count.
    std::pair<std::vector<Index>, Index> numbered() && {
        Index count = 0;
        for (Index item = 0; Index& up : parent_)
            up = up == item++ ? count++ : parent_[up];
        return {std::move(parent_), count};
    }

private:
    static constexpr auto relaxed = std::memory_order_relaxed;

    std::atomic_ref<Index> parentOf(Index item) { return std::atomic_ref(parent_[item]); }

    Index lowest(Index item) {
        for (Index up = parentOf(item).load(relaxed); up != item; up = parentOf(item).load(relaxed)) {
            const Index further = parentOf(up).load(relaxed);
            if (further != up)
                parentOf(item).store(further, relaxed);
            item = further;
        }
        return item;
    }

    std::vector<Index> parent_;
};

} // namespace residua
