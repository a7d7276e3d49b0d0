#pragma once

// A batch folder holds a study whose runs on PETSc are only planned, and in time the driver's files for each.

#include "engine/study/study.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

constexpr std::string_view batchStudyName = "job.residua", batchScriptName = "job.sh";

bool isBatchFolder(const std::string& path);
/// Whether it is the study in such a folder, which stands for the folder where only files can be chosen.
bool isBatchStudy(const std::string& path);
/// Of the driver's files for a run, which counts from 0. The script leaves the exit code in STEM.exit.
std::string batchStem(std::size_t run);
/// Replaces the planned runs of the study at `path` by what has come of them so far. Throws InputError or Cancelled.
void takeBatchResults(Study& study, const std::string& path, TaskControl& control);

} // namespace residua
