#pragma once

// The two ways from one level of multigrid to the next.

#include "kernels/solvers/system.hpp"
#include "kernels/sparse/device_csr.hpp"

namespace residua {

/// A level's near-null space, on the executor.
struct Modes {
    int count = 1;
    Buffer<double> values; ///< `count` for each unknown; empty for the constant
    Index nodes = 0;
    Buffer<Index> nodeOf; ///< for each unknown; empty if each is a node of its own

    static Modes from(Executor& exec, const NearNullSpace& space, Index unknowns);
};

struct Prolongation {
    static constexpr Index none = -1;

    DeviceCsr matrix; ///< from the next level to this one; it has no columns if nothing could be coarsened
    Modes coarseModes;
    /// For each unknown, the first one of the next level that stands for it: its aggregate's, or its own if it is a
    /// coarse point.
    Buffer<Index> coarseOf;
};

/// The diagonal and the strong entries of a scalar equation's matrix: those whose sign is not the diagonal's, from
/// `threshold` times the row's largest such entry on. Positive couplings are never strong, since the error is not
/// smooth along them. With `mutual` an entry must be so for its column too, unless it is its row's largest. A row that
/// its diagonal all but solves, such as a penalty's, is left out, as a row and as a column, and so is a constraint's,
/// which dwarfs its diagonal.
struct Strength {
    DeviceCsr strong;
    Buffer<double> lumped; ///< each row's diagonal entry plus its weak entries, but for those in such columns
};
Strength findStrength(Executor& exec, const DeviceCsr& a, const Buffer<double>& diagonal, double threshold,
                      bool mutual);

/// Smoothed aggregation (Vaněk, Mandel and Brezina, 1996). `radius` is that of D⁻¹A.
Prolongation smoothedAggregation(Executor& exec, const DeviceCsr& a, const Buffer<double>& diagonal, double radius,
                                 const Modes& modes, double threshold);

/// Coarse points by PMIS, with extended+i interpolation (De Sterck, Falgout, Nolting and Yang, 2008). It takes a single
/// mode.
Prolongation classicalCoarsening(Executor& exec, const DeviceCsr& a, const Buffer<double>& diagonal, const Modes& modes,
                                 double threshold);

} // namespace residua
