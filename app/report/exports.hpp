#pragma once

// The table of exports, which the window, the command line and the help text all read.

#include "engine/run/study.hpp"

#include <stdexcept>

namespace residua {

enum class Subject { solve, components };

struct ExportInfo {
    Subject subject;
    std::string_view extension; ///< such as ".csv"
    std::string_view title;
    bool figure; ///< needs a build with the window
    void (*write)(const Study& study, const std::string& path);
};

/// The study does not hold what the export shows, as when no run produced a solution.
class NothingToExport : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

std::span<const ExportInfo> exports();

/// Such as ".png figure, .csv history".
std::string describeExports(Subject subject);

/// The export that a path's ending picks. Throws InputError if there is none, if the path cannot be written, or if
/// it is one of the `inputs`.
const ExportInfo& checkExport(Subject subject, const std::string& path, std::span<const std::string> inputs);

/// A failure leaves an earlier file whole. Throws InputError, DiskFull or NothingToExport.
void exportStudy(const Study& study, Subject subject, const std::string& path);

/// The files that a problem is made from.
std::vector<std::string> filesRead(const std::string& source, const ProblemSetup& setup);

} // namespace residua
