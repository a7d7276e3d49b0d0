#pragma once

// What sweeps and measurements of speed take from a study, and give to it.

#include "engine/analysis/speed_report.hpp"
#include "engine/analysis/sweep.hpp"
#include "engine/study/study.hpp"

namespace residua {

/// What the runs that Residua made really did: `auto`'s choices in place of `auto`.
std::vector<RunRequest> choicesOf(const Runs& runs);

/// Those that depend on the parameter, without a value of it, and each once.
std::vector<RunRequest> sweptRequests(const std::vector<RunRequest>& requests, SweepParameter parameter);

/// What the runs that iterated did, each once; with `everyKernel`, once for each of its kernels.
std::vector<RunRequest> timedRequests(const Runs& runs, bool everyKernel);

/// Replaces one list of the study's speed report.
void storeSpeeds(Study& study, std::vector<DeviceSpeed> SpeedReport::* list, const std::vector<DeviceSpeed>& speeds);

} // namespace residua
