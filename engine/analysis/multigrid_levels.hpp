#pragma once

#include "engine/model/problem.hpp"
#include "engine/run/run.hpp"

#include <map>
#include <string>
#include <vector>

namespace residua {

/// A run's multigrid hierarchy, built again on the CPU to be looked at.
struct Hierarchy {
    std::vector<MultigridLevel> levels; ///< the finest has the problem's own numbering; none if it could not be built
    std::vector<double> cycleError;     ///< what one cycle leaves of a random error between -1 and 1
    double rate = 0;                    ///< by which later cycles multiply the error

    /// For each unknown of the problem. Aggregates get numbers of their own between 0 and 1, a level's coarse points 1,
    /// and any other unknown 0.
    std::vector<double> marksOf(std::size_t level) const;
    /// Of the bytes that a cycle moves.
    double shareOf(std::size_t level) const;
};

/// The hierarchies that have been built for one problem.
struct MultigridLevels {
    std::map<std::string, Hierarchy> built;

    /// Null if the run's has not been built.
    const Hierarchy* find(const Run& run) const;
    /// Throws Cancelled.
    void build(const Problem& problem, const Run& run, TaskControl& control);
};

/// Whether a run has begun, with multigrid as its preconditioner.
bool hasHierarchy(const Run& run);

} // namespace residua
