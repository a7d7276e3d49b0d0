#pragma once

#include "engine/run/batches.hpp"
#include "engine/run/plan.hpp"

#include <functional>

namespace residua {

/// Sets up one attempt of a plan. Throws as Solver does.
std::unique_ptr<SolveSession> makeSolver(const Problem& problem, Attempt attempt, Device device, TaskControl& control);

/// A run cannot be made again here. The message is a sentence that says why.
class Unrepeatable : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Throws Unrepeatable if that is known without trying. It may wake the GPU's driver.
void requireRepeatable(const Run& run);

/// Goes through a run's iterations again. A method's state cannot be copied, but runs repeat bit for bit on one device,
/// so it moves forward from the start and holds each residual against the run's history.
class Rerun {
public:
    /// `problem` must outlive it.
    explicit Rerun(const Problem& problem) : problem_(problem) {}

    /// Starts afresh if it is past that iteration. `run` may be a later snapshot than the last time.
    /// Throws Unrepeatable or Cancelled; after Cancelled it goes on from where it was.
    void advanceTo(const Run& run, std::int64_t iteration, TaskControl& control);
    /// The same, and then takes the frame.
    Frame frameAt(const Run& run, std::int64_t iteration, TaskControl& control);

    bool isPast(std::int64_t iteration) const { return solver_ && record().iterations > iteration; }
    /// After advanceTo().
    const SolveRecord& record() const { return solver_->record(); }

private:
    void begin(const Run& run, TaskControl& control);
    void compare(const Run& run, std::int64_t from);
    void guarded(const std::function<void()>& work);

    const Problem& problem_;
    std::unique_ptr<SolveSession> solver_;
    Batches batches_;
};

/// Visits a run's frames from first to last, no further apart than strideAt(), making again those that are not stored.
/// Throws Unrepeatable or Cancelled.
void visitFrames(const Problem& problem, const Run& run, const std::function<void(const Frame&)>& visit,
                 TaskControl& control);

} // namespace residua
