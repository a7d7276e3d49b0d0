#pragma once

#include "engine/analysis/sweep.hpp"
#include "engine/model/problem.hpp"
#include "kernels/base/task_control.hpp"

#include <functional>

namespace residua {

/// The values that a sweep tries. Those of a size are a built-in problem's N, which grows by equal factors, or how
/// many times a mesh is refined. Both are rounded, so there may be fewer.
struct SweepRange {
    double from = 0, to = 0;
    int values = 0;

    static constexpr int mostValues = 200;
};

/// Whether the parameter changes what the method does.
bool dependsOn(const RunRequest& request, SweepParameter parameter);

/// Why the problem cannot be made in other sizes, or nothing if it can.
std::string whyNotResizable(const Problem& problem);

/// A range that is likely to show the best value, or the trend, soon.
SweepRange suggestedRange(const Problem& problem, SweepParameter parameter, std::span<const RunRequest> requests);

/// Throws InputError for a range that is not allowed for the problem or for one of the requests.
void checkSweep(const Problem& problem, SweepParameter parameter, SweepRange range,
                std::span<const RunRequest> requests);

/// Solves once for each request and value, unwatched, and publishes the sweep at the start and after each solve.
/// Throws at once what checkSweep() does, and Cancelled.
Sweep runSweep(const Problem& problem, SweepParameter parameter, SweepRange range, std::span<const RunRequest> requests,
               const std::function<void(const Sweep&)>& publish = {}, TaskControl& control = TaskControl::none());

/// The request that a value of ω or of the damping stands for; with none, the default.
RunRequest withValue(RunRequest request, SweepParameter parameter, std::optional<double> value);

/// The point that converged in the fewest iterations, or null.
const SweepPoint* bestOf(const SweepSeries& series);

/// p in iterations ∝ unknownsᵖ, from the two largest sizes that converged.
std::optional<double> growthOf(const SweepSeries& series);

} // namespace residua
