#pragma once

// A batch folder holds a study whose runs on PETSc are only planned, and in time the driver's files for each.

#include "engine/study/study.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

constexpr std::string_view batchStudyName = "planned.residua";

bool isBatchFolder(const std::string& path);
/// Of the driver's files for a run, which counts from 0.
std::string batchStem(std::size_t run);
/// Replaces the planned runs by what has come of them so far. Throws InputError or Cancelled.
void takeBatchResults(Study& study, const std::string& folder, TaskControl& control);

} // namespace residua
