#pragma once

#include "engine/run/batches.hpp"
#include "engine/run/frame_keeper.hpp"
#include "engine/run/portfolio.hpp"
#include "engine/run/race.hpp"

namespace residua {

/// Takes one request from its plan to its verdict, falling back where the plan allows.
class Runner {
public:
    /// `kept` may be null; see RaceOptions.
    Runner(const Problem& problem, const RunRequest& request, KeptSetup* kept);

    const Run& run() const { return run_; }
    bool ended() const { return run_.outcome.verdict != Verdict::running; }
    bool isSetUp() const { return solver_ != nullptr; }
    /// The same object as the last time if nothing has happened since.
    std::shared_ptr<const Run> snapshot();

    /// Sets up the next method if none is running. Throws Cancelled.
    void prepare(TaskControl& control);
    /// Iterations that should take about 10 ms.
    std::int64_t batch() const { return batches_.size(); }
    /// Returns how many of them it has dealt with, at least one. Throws Cancelled.
    std::int64_t advance(std::int64_t iterations, TaskControl& control);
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
    /// Whether another attempt is to take over from one that has ended.
    bool hasNextAttempt() const;
    bool isAtFloor() const;
    void changeAttempt(const std::string& ending);
    void forgetAttempt();
    void returnStartIfBetter();

    const Problem& problem_;
    KeptSetup* kept_;
    std::optional<Portfolio> portfolio_; ///< none if nothing can be tried
    double earlierSeconds_ = 0;          ///< spent on attempts that failed
    std::string whyStartedAgain_;        ///< once it has left the GPU, or its scaling
    Run run_;
    std::shared_ptr<const Run> snapshot_;
    FrameKeeper frames_;
    std::unique_ptr<SolveSession> solver_;
    Batches batches_;
    double choppedSeconds_ = 0; ///< spent in batches that watching cut short
    bool leftGpu_ = false;
    bool cancelled_ = false; ///< then nothing takes over, even if the device fails in stopping
};

} // namespace residua
