#pragma once

// The numbers behind the charts that compare methods. All throw NothingToExport if the study has none.

#include "app/export/report.hpp"

namespace residua {

/// Methods by problems, with the iterations and the time in each cell.
Report::Table problemsTable(const Study& study);
/// In full precision, with three columns for each method.
std::string problemsCsv(const Study& study);
std::string problemsMarkdown(const Study& study);
std::string problemsLatex(const Study& study);

std::string sweepCsv(const Study& study);
/// The timings of the study's methods, and then the benchmark's.
std::string speedCsv(const Study& study);

} // namespace residua
