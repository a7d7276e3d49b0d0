#pragma once

// Residual histories as other programs write them: a table, or the output of PETSc's monitors.

#include "engine/io/source.hpp"

namespace residua {

/// One solve's relative residuals.
struct History {
    std::string name;                       ///< empty if the file gives none
    std::vector<double> residuals = {};     ///< at iterations 0, 1, ...; NaN where the file has none
    std::vector<double> trueResiduals = {}; ///< the same for a second column, or empty
    std::string norm = {};                  ///< as in Producer
    std::string reason = {};                ///< PETSc's, such as CONVERGED_RTOL
    double seconds = 0;                     ///< 0 if the file has no times
    std::vector<std::string> notes = {};    ///< what the reader assumed
};

/// What one file may hold.
constexpr int mostHistories = 32, mostHistoryIterations = 10'000'000;

/// At least one, each with a residual. Throws InputError or Cancelled.
std::vector<History> loadHistories(const std::string& path, TaskControl& control = TaskControl::none());

/// Throws InputError if the text is plainly a history, which would otherwise be read as a graph or a matrix.
void refuseHistory(const Source& source);

} // namespace residua
