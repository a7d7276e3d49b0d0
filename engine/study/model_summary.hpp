#pragma once

#include "engine/problem/model_results.hpp"
#include "engine/study/study.hpp"

namespace residua {

/// Whether a problem on a mesh has been solved, and StudySystem::modelSummary is absent or from a far rougher run.
bool lacksModelSummary(const StudySystem& system);
/// The system's own, or else a new one from its most accurate run. Null if there is none to be had.
std::shared_ptr<const ModelSummary> modelSummaryOf(const StudySystem& system,
                                                   TaskControl& control = TaskControl::none());

} // namespace residua
