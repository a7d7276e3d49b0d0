#pragma once

#include "engine/study/study.hpp"

#include <iosfwd>

namespace residua {

/// The first run that succeeded, or else the one with the least residual. Null if none has ended with a solution.
const Run* bestRun(const Runs& runs);

/// The place of the run that speaks for a system: bestRun(), or else the first.
std::size_t leadingRun(const Runs& runs);

/// Throws NothingToExport if the study has none.
const Decomposition& decompositionOf(const Study& study);

/// CSV with a row for each iteration of each run: run, method, iteration, residual, true_residual.
void writeHistory(const Study& study, std::ostream& out);

/// Matrix Market: the solution of bestRun(). For an assembled problem it is the nodal field, fixed values included.
/// Each system that shares the selected one's matrix has a column, of NaN if it has no solution.
void writeSolution(const Study& study, std::ostream& out);
/// The same for the selected run, at its last stored frame up to the selected iteration.
void writeSelectedSolution(const Study& study, std::ostream& out);

/// The two files that exportSystem() writes. Throws InputError for a wrong ending.
std::vector<std::string> systemFiles(const std::string& path);
/// Matrix Market: A to NAME.mtx and b to NAME_b.mtx, as the SuiteSparse collection names them. It has a column for each
/// system that shares the selected one's matrix.
void exportSystem(const Study& study, const std::string& path);

} // namespace residua
