#pragma once

#include "engine/study/recording/batch_results.hpp"
#include "engine/study/study.hpp"
#include "kernels/base/task_control.hpp"

#include <span>

namespace residua::petsc {

/// Makes a new folder with all that a cluster needs for these runs on the study's selected system: a script, the
/// driver's sources and the inputs. readStudy() opens it. Throws InputError, DiskFull or Cancelled.
void writeBatch(const Study& study, std::span<const RunRequest> requests, const std::string& folder,
                TaskControl& control);

} // namespace residua::petsc
