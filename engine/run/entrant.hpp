#pragma once

#include "engine/model/problem.hpp"
#include "engine/run/run.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

/// One run of a race, from its request to its verdict.
class Entrant {
public:
    virtual ~Entrant() = default;

    virtual const Run& run() const = 0;
    bool ended() const { return run().outcome.verdict != Verdict::running; }
    virtual bool isSetUp() const = 0;
    /// The same object as the last time if nothing has happened since.
    virtual std::shared_ptr<const Run> snapshot() = 0;

    /// Sets up the next method if none is running. Throws Cancelled.
    virtual void prepare(TaskControl& control) = 0;
    /// Iterations that should take about 10 ms.
    virtual std::int64_t batch() const = 0;
    /// Returns how many of them it has dealt with, at least one. Throws Cancelled.
    virtual std::int64_t advance(std::int64_t iterations, TaskControl& control) = 0;
    /// Short batches have cold caches and sleeping threads, so a run that ended after many is timed again on its own.
    /// Throws Cancelled.
    virtual void retime(TaskControl& control) = 0;
    virtual void cancel() = 0;

    virtual std::int64_t iterationsToNextFrame() const = 0;
    virtual void storeFrame() = 0;
    virtual void setFrameBudget(std::size_t bytes) = 0;
};

/// Who looks at a race: nobody, somebody afterwards by its frames, or somebody who may pause it.
enum class Audience { none, later, live };

/// Makes the start the result of a run that has failed, if its last iterate is worse.
void returnStartIfBetter(Run& run, const Problem& problem);

} // namespace residua
