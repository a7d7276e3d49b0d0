#pragma once

#include "engine/report/figure_options.hpp"
#include "engine/study/study.hpp"

#include <stdexcept>

namespace residua {

/// Which of a study's results an export or a page shows.
enum class Subject { solve, components };

/// The arguments of an export's writer.
struct ExportJob {
    const Study& study;
    Subject subject;
    const FigureOptions& options;
    std::string draft; ///< the file to write. It has the ending of `path`, and takes its place once it is whole
    std::string path;
    TaskControl& control;
};

/// The study does not hold what the export shows, as when no run produced a solution.
class NothingToExport : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace residua
