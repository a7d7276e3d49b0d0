#pragma once

// CG on the Poisson problem, beside what the spectrum says of it. Functions that take a TaskControl throw Cancelled.

#include "engine/analysis/spectra.hpp"
#include "engine/analysis/sweep.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

struct ConditionedSolve {
    Spectrum spectrum;
    std::shared_ptr<const Run> run;
};

/// On a square of so many cells a side. `preconditioner` is a name from the table, or empty.
ConditionedSolve solveConditioned(int cells, const std::string& preconditioner, TaskControl& control);

/// The iterations on squares from `fewestCells` to `mostCells` a side.
SweepSeries countsOverMeshes(int fewestCells, int mostCells, const std::string& preconditioner, TaskControl& control);

struct BoundOfRun {
    double iterations;      ///< after which it meets the tolerance
    double closestApproach; ///< the largest share of it that the residual ever was
};

/// Its numbers are NaN if the spectra give no bound.
BoundOfRun boundOf(const Spectra& spectra, const Run& run);

} // namespace residua
