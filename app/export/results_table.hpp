#pragma once

// The table of results, with a row for each run, described once and written in four ways.

#include "app/export/report.hpp"
#include "engine/report/export_job.hpp"

namespace residua {

/// These throw NothingToExport if the subject has no runs.
Report::Table resultsTable(const Study& study, Subject subject);
/// With every digit, and the problem's name and the settings in each row, so that several files can be joined.
std::string resultsCsv(const Study& study, Subject subject);
std::string resultsMarkdown(const Study& study, Subject subject);
std::string resultsLatex(const Study& study, Subject subject);

} // namespace residua
