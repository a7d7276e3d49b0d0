#pragma once

#include "kernels/base/portable.hpp"
#include "kernels/sparse/ordering.hpp"

#include <algorithm>

namespace residua::test {

/// The numbers below `count` in an order that looks random and is always the same.
inline std::vector<Index> shuffled(Index count) {
    std::vector<Index> order = naturalOrder(count);
    std::ranges::sort(order, {}, [](Index k) { return hash64(k); });
    return order;
}

} // namespace residua::test
