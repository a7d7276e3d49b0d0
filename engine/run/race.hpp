#pragma once

#include "engine/model/problem.hpp"
#include "engine/run/entrant.hpp"
#include "engine/run/frame_keeper.hpp"
#include "engine/run/plan.hpp"
#include "kernels/base/task_control.hpp"
#include "kernels/solvers/session.hpp"

#include <deque>
#include <functional>

namespace residua {

/// The set-ups of a race's successful runs, by request, for the next race on the same matrix. The problems that they
/// were made for must outlive them.
struct KeptSetup {
    std::unique_ptr<SolveSession> session; ///< null if there is none
    Plan plan;                             ///< of the one attempt
};
using KeptSetups = std::deque<KeptSetup>;

struct RaceOptions {
    /// Watched runs store frames; others keep only their result. With `publish` they advance side by side and store the
    /// frames that cost little. Without it they run one after another and store all that the budget holds.
    /// Either way a run's times are those that it has when nobody watches.
    bool watched = false;
    std::size_t frameBudget = storedBudget; ///< bytes, for all runs together
    /// Gets snapshots on the race's thread: at the start, between batches, and at the end.
    std::function<void(Runs)> publish;

    /// Runs that have ended. They come first in every snapshot, and give up frames to share the budget.
    Runs earlier;
    /// Asked between batches for valid requests that join the race.
    std::function<std::vector<RunRequest>()> joining;
    /// Asked between batches, so that runs that are about to be held can store the frame at which they stand.
    std::function<bool()> isPaused;
    /// If set, the runs take their set-ups from there, and leave them there.
    KeptSetups* kept = nullptr;
    /// Makes the runs that are to be in PETSc: petsc::makeRunner, which lies in a later layer.
    std::unique_ptr<Entrant> (*onPetsc)(const Problem&, const RunRequest&, Audience) = nullptr;
};

/// Throws InputError for a request with a parameter or a setting out of range, and DeviceError for a device
/// that does not exist.
void validateRequests(std::span<const RunRequest> requests);

/// Solves problem.system once for each request, in batches of about 10 ms, and returns the ended runs in the same
/// order. A step of the TaskControl is one iteration of every run. Cancelling, a device fault and a lack of memory are
/// verdicts, not exceptions.
Runs race(const Problem& problem, std::span<const RunRequest> requests, RaceOptions options = {},
          TaskControl& control = TaskControl::none());

} // namespace residua
