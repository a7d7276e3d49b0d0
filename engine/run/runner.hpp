#pragma once

#include "engine/run/batches.hpp"
#include "engine/run/frame_keeper.hpp"
#include "engine/run/portfolio.hpp"
#include "engine/run/race.hpp"

namespace residua {

/// Takes one request from its plan to its verdict, falling back where the plan allows.
class Runner final : public Entrant {
public:
    /// `kept` may be null; see RaceOptions.
    Runner(const Problem& problem, const RunRequest& request, KeptSetup* kept);

    const Run& run() const override { return run_; }
    bool isSetUp() const override { return solver_ != nullptr; }
    std::shared_ptr<const Run> snapshot() override;

    void prepare(TaskControl& control) override;
    std::int64_t batch() const override { return batches_.size(); }
    std::int64_t advance(std::int64_t iterations, TaskControl& control) override;
    void retime(TaskControl& control) override;
    void cancel() override;

    std::int64_t iterationsToNextFrame() const override { return frames_.nextDue(run_) - run_.iterations; }
    void storeFrame() override;
    void setFrameBudget(std::size_t bytes) override;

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
