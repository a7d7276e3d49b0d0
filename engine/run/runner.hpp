#pragma once

#include "engine/run/batches.hpp"
#include "engine/run/frame_keeper.hpp"
#include "engine/run/plan.hpp"

namespace residua {

/// Takes one request from its plan to its verdict, falling back where the plan allows.
class Runner {
public:
    Runner(const Problem& problem, const RunRequest& request);

    const Run& run() const { return run_; }
    bool ended() const { return run_.outcome.verdict != Verdict::running; }
    bool isSetUp() const { return solver_ != nullptr; }
    /// The same object as the last time if nothing has happened since.
    std::shared_ptr<const Run> snapshot();

    /// Sets up the next method if none is running. Throws Cancelled.
    void prepare(TaskControl& control);
    /// Iterations that should take about 10 ms.
    std::int64_t batch() const { return batches_.size(); }
    void advance(std::int64_t iterations);
    /// Short batches have cold caches and sleeping threads, so a run that ended after many is timed again on its own.
    /// Throws Cancelled.
    void retime(TaskControl& control);
    void cancel();

    std::int64_t iterationsToNextFrame() const { return frames_.nextDue(run_) - run_.iterations; }
    void storeFrame();
    void setFrameBudget(std::size_t bytes);

private:
    template <class Work>
    void guarded(Work work);
    void beginAttempt(TaskControl& control);
    Outcome worded(const Ending& ending) const;
    void adopt(const SolveRecord& record);
    void takeFrame();
    void conclude();
    /// The attempt that is to take over from one that has ended, if any.
    std::optional<std::size_t> nextAttempt() const;
    void returnStartIfBetter();

    const Problem& problem_;
    Plan plan_;
    std::size_t attempt_ = 0;
    double earlierSeconds_ = 0;   ///< spent on attempts that failed
    std::string whyStartedAgain_; ///< once it has left the GPU, or its scaling
    Run run_;
    std::shared_ptr<const Run> snapshot_;
    FrameKeeper frames_;
    std::unique_ptr<Solver> solver_;
    Batches batches_;
    double choppedSeconds_ = 0; ///< spent in batches that watching cut short
    bool cancelled_ = false;    ///< then nothing takes over, even if the device fails in stopping
};

} // namespace residua
