#pragma once

// Runs beside their true error, on systems where the residual misleads. Functions that take a TaskControl throw
// Cancelled.

#include "engine/lessons/numerics/model_problem.hpp"
#include "engine/problem/model_results.hpp"

namespace residua {

/// The systems of twoPlates() and penalisedPlate() have so many unknowns a side.
constexpr int plateSide = 32;
/// The columns of the narrow one of the twoPlates().
constexpr int narrowColumns = 2;

/// Two heated plates side by side that do not touch. The narrow one's equations are multiplied by `factor`.
std::shared_ptr<const LinearSystem> twoPlates(double factor);
/// A plate whose rim is held by a penalty on the diagonal: the left edge at 1, the others at 0.
std::shared_ptr<const LinearSystem> penalisedPlate(double penalty);

/// CG+Jacobi, until the solver's own criterion ends it. The lists have a value for each iteration.
struct RunWithError {
    Iterates iterates;
    std::vector<double> exact;
    std::vector<double> residuals, errors; ///< both true and relative
    std::vector<double> scaledResiduals;   ///< with each row divided by its diagonal entry
};
RunWithError runWithError(const LinearSystem& system, TaskControl& control);

/// CG on linear triangles, for -Δu = 1 on the unit square. Errors are relative, in the energy norm.
struct DiscretisedRun {
    std::shared_ptr<const LinearSystem> system;
    std::vector<double> residuals;
    std::vector<double> solverErrors;        ///< from the solution of the linear system
    std::vector<double> totalErrors;         ///< from the solution of the differential equation
    double discretisationError = 0;          ///< between those two solutions
    std::size_t enough = 0;                  ///< the first iteration at which the solver's error is a tenth of that
    std::vector<std::vector<double>> x = {}; ///< the iterates, row by row
    ModelSummary summary;                    ///< what is estimated with no knowledge of either
};
DiscretisedRun runOnTriangles(int cells, TaskControl& control);

} // namespace residua
