#pragma once

// Other programs' histories as finished runs. They stand after a system's other runs, and outlast its races.

#include "engine/study/study.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

/// A run for each history in a file, judged by the system's tolerance unless the file says how it ended. Without a
/// name they are called after the file. Each one's RunRequest::spelling is the file's own name. Throws InputError or
/// Cancelled.
Runs importRuns(const std::string& path, const std::string& name, double tolerance,
                TaskControl& control = TaskControl::none());

/// That of the first run, or the default.
double toleranceOf(const Runs& runs);

bool isImported(const Run& run);
Runs importedRuns(const Runs& runs);
Runs withoutImported(Runs runs);

} // namespace residua
