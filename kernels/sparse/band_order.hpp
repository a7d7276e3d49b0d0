#pragma once

#include "kernels/sparse/device_csr.hpp"

#include <limits>

namespace residua {

/// A bandwidth-reducing order, as the row at each position, the same on every device. Unlike reverseCuthillMcKee() it
/// is quick enough to apply by default. It is empty where it would not pay: if the square matrix is a stencil or narrow
/// already, if a row is very long, or if the graph is much like a chain.
Buffer<Index> bandOrder(Executor& exec, const DeviceCsr& matrix);

/// A breadth-first search that takes each row's entries in turn.
struct LevelSearch {
    static constexpr Index unreached = std::numeric_limits<Index>::max(), beforeAll = -1;

    CsrView a;
    Index root, mostLevels;
    Index* order;
    Index* parent; ///< the earliest position that leads to each row; all `unreached` at the start
};

namespace cuda {

/// Returns how many rows it reached, or zero if there were too many levels.
Index run(Executor& exec, const LevelSearch& search);

} // namespace cuda
} // namespace residua
