#pragma once

#include "kernels/solvers/system.hpp"
#include "kernels/sparse/device_csr.hpp"

namespace residua {

/// A level's near-null space, on the executor.
struct Modes {
    int count = 1;
    Buffer<double> values; ///< `count` for each unknown
    Index nodes = 0;
    Buffer<Index> nodeOf; ///< for each unknown; empty if each is a node of its own

    static Modes from(Executor& exec, const NearNullSpace& space, Index unknowns);
};

struct Prolongation {
    DeviceCsr matrix; ///< from the next level to this one; it has no columns if nothing could be aggregated
    Modes coarseModes;
};

/// Smoothed aggregation (Vaněk, Mandel and Brezina, 1996). `radius` is that of D⁻¹A.
Prolongation smoothedProlongation(Executor& exec, const DeviceCsr& a, const Buffer<double>& diagonal, double radius,
                                  const Modes& modes);

} // namespace residua
