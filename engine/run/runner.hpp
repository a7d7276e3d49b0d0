#pragma once

#include "engine/run/frame_keeper.hpp"
#include "engine/run/plan.hpp"
#include "kernels/solvers/solver.hpp"

namespace residua {

/// Takes one request from its plan to its verdict, falling back where the plan allows.
class Runner {
public:
    Runner(const Problem& problem, const RunRequest& request, std::size_t frameBudget);

    const Run& run() const { return run_; }
    bool ended() const { return run_.outcome.verdict != Verdict::running; }
    /// The same object as the last time if nothing has happened since.
    std::shared_ptr<const Run> snapshot();

    /// Sets up the next method if none is running. Throws Cancelled.
    void prepare(Monitor& monitor);
    /// Iterations that should take about 10 ms.
    std::int64_t batch() const { return batch_; }
    void advance(std::int64_t iterations);
    void cancel();

    std::int64_t iterationsToNextFrame() const { return frames_.nextDue(run_) - run_.iterations; }
    void storeFrame();

private:
    template <class Work>
    void guarded(Work work);
    void beginAttempt(Monitor& monitor);
    void adopt(const SolveRecord& record);
    void conclude();
    bool fallsBack() const;

    const Problem& problem_;
    Plan plan_;
    std::size_t attempt_ = 0;
    double earlierSeconds_ = 0; ///< spent on attempts that failed
    Run run_;
    std::shared_ptr<const Run> snapshot_;
    FrameKeeper frames_;
    std::unique_ptr<Solver> solver_;
    std::int64_t batch_ = 1;
};

} // namespace residua
