#pragma once

// What solve adds to a race: a sweep, and measurements of speed.

#include "app/cli/command.hpp"
#include "app/cli/json.hpp"
#include "engine/analysis/run_sweep.hpp"
#include "engine/study/study.hpp"

namespace residua::cli {

/// --sweep, --speed, --every-kernel and --benchmark.
struct Analyses {
    std::optional<SweepParameter> sweep;
    std::optional<double> from, to; ///< each of the three is suggested if it is unset
    std::optional<int> values;
    bool speed = false, everyKernel = false, benchmark = false;
};

std::vector<Flag> analysisFlags(Analyses& analyses);

/// Throws InputError, before anything is solved, for a sweep that these requests cannot make.
void checkAnalyses(const Analyses& analyses, const Study& study, const std::vector<RunRequest>& requests);
/// Sweeps each solved system, and times the selected one's methods. If that is cancelled, the study keeps what is done,
/// as it does if memory or a device gives out, which is then told and gives the exit code.
ExitCode addAnalyses(const Analyses& analyses, Study& study, TaskControl& control);

void printAnalyses(const Study& study);
/// The keys `sweep`, `speed` and `benchmark`, as far as the study has them.
Json analysesJson(const Study& study);

} // namespace residua::cli
