#pragma once

#include "engine/model/problem.hpp"
#include "engine/run/run.hpp"
#include "kernels/exec/monitor.hpp"

#include <functional>

namespace residua {

struct RaceOptions {
    /// Watched runs advance side by side and store frames. Others run one after another and keep only their result.
    bool watched = false;
    std::size_t frameBudget = std::size_t{512} << 20; ///< bytes, for all runs together
    /// Gets snapshots on the race's thread: at the start, after each batch, and at the end.
    std::function<void(Runs)> publish;
};

/// Throws InputError for a request that names no method or has settings out of range, and DeviceError for a device
/// that does not exist.
void validateRequests(std::span<const RunRequest> requests);

/// Solves problem.system once for each request, in batches of about 10 ms, and returns the ended runs in the same
/// order. A step of the monitor is one iteration of every run. Cancelling, a device fault and a lack of memory are
/// verdicts, not exceptions.
Runs race(const Problem& problem, std::span<const RunRequest> requests, const RaceOptions& options = {},
          Monitor& monitor = Monitor::none());

} // namespace residua
