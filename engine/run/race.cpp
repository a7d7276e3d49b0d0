#include "engine/run/race.hpp"

#include "engine/base/input_error.hpp"
#include "engine/run/runner.hpp"
#include "kernels/base/stopwatch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

/// Holds the time spent on frames to a small share of the work's, and much of what a slow pace leaves idle.
class FrameAllowance {
public:
    bool affords(std::size_t frames) const {
        const double now = clock_.seconds(), round = quickest_ * static_cast<double>(frames);
        // Frames so small that they cost next to nothing are all worth having.
        const double advance = round < 0.002 ? 0.05 : 0;
        // A frame that a busy machine held up must not freeze the picture, so the quickest one sets a least rate.
        return spent_ < advance + workShare_ * now + 0.5 * idle_ || now - lastAt_ > 0.25 + round / workShare_;
    }
    void spend(double seconds) {
        spent_ += seconds;
        quickest_ = std::min(quickest_, seconds);
        lastAt_ = clock_.seconds();
    }
    void idle(double seconds) { idle_ += seconds; }

private:
    /// Where cores are few, drawing each frame also takes them from the solve.
    double workShare_ = hostThreads() <= 4 ? 0.0125 : 0.025;
    Stopwatch clock_;
    double spent_ = 0, idle_ = 0, lastAt_ = 0, quickest_ = std::numeric_limits<double>::infinity();
};

class Race {
public:
    Race(const Problem& problem, std::span<const RunRequest> requests, RaceOptions options, TaskControl& control)
        : problem_(problem), options_(std::move(options)), control_(control),
          live_(options_.watched && options_.publish) {
        admit(requests);
    }

    Runs run() {
        publish();
        try {
            while (runRound()) {
            }
        } catch (const Cancelled&) {
            std::ranges::for_each(runners_, &Entrant::cancel);
        }
        publish();
        return snapshots();
    }

private:
    std::unique_ptr<Entrant> entrantFor(const RunRequest& request) const {
        if (!request.petsc)
            return std::make_unique<Runner>(problem_, request,
                                            options_.kept != nullptr ? &(*options_.kept)[runners_.size()] : nullptr);
        if (options_.onPetsc == nullptr)
            throw InputError("This cannot be done with a run in PETSc.");
        return options_.onPetsc(problem_, request,
                                live_              ? Audience::live
                                : options_.watched ? Audience::later
                                                   : Audience::none);
    }

    void admit(std::span<const RunRequest> requests) {
        if (requests.empty())
            return;
        for (const RunRequest& request : requests) {
            if (options_.kept != nullptr && options_.kept->size() == runners_.size())
                options_.kept->emplace_back();
            runners_.push_back(entrantFor(request));
        }
        const std::size_t share =
            (problem_.thinning ? thinnedBudget : options_.frameBudget) / (options_.earlier.size() + runners_.size());
        for (const auto& runner : runners_)
            runner->setFrameBudget(share);
        for (auto& run : options_.earlier) {
            Run thinned = *run;
            thinFrames(thinned, share);
            if (thinned.frames.size() < run->frames.size())
                run = std::make_shared<const Run>(std::move(thinned));
        }
    }

    /// Sets up the runs whose turn it is, and returns them.
    std::vector<Entrant*> prepare() {
        std::vector<Entrant*> going;
        for (const auto& entrant : runners_) {
            Entrant& runner = *entrant;
            do { // a GPU may fail while the frame is fetched, and the CPU take over
                runner.prepare(control_);
                if (options_.watched && (runner.run().frames.empty() || paused()))
                    storeFrame(runner);
            } while (!runner.ended() && !runner.isSetUp());
            if (runner.ended())
                continue;
            going.push_back(&runner);
            if (!live_)
                break;
        }
        return going;
    }

    /// False if no run is left.
    bool runRound() {
        if (options_.joining)
            admit(options_.joining());
        const std::vector<Entrant*> going = prepare();
        if (going.empty())
            return false;
        // Decided once a round, or the first run would use up every run's share.
        const bool framed = live_ ? allowance_.affords(going.size()) : options_.watched;
        std::int64_t wanted = 1;
        for (const Entrant* runner : going)
            wanted = std::max(wanted, turnOf(*runner, framed));
        publish();
        report(*going.front());

        const Stopwatch waiting;
        const std::int64_t allowed = control_.awaitTurn(wanted);
        allowance_.idle(waiting.seconds());
        // Someone who steps, or watches at a slow pace, sees every iteration.
        const bool slow = live_ && allowed == 1 && waiting.seconds() > 0.02;
        for (Entrant* runner : going) {
            if (runner != going.front())
                report(*going.front()); // so that cancelling does not wait for the whole round
            advance(*runner, std::min(allowed, turnOf(*runner, framed)), *going.front());
            if (slow || (framed && runner->iterationsToNextFrame() <= 0))
                storeFrame(*runner);
            if (options_.watched)
                runner->retime(control_);
        }
        return true;
    }

    /// Batch by batch, so that a pause or a cancel need not wait for the whole turn.
    void advance(Entrant& runner, std::int64_t iterations, const Entrant& reported) {
        while (iterations > 0 && !runner.ended() && runner.isSetUp()) {
            const std::int64_t batch = std::min(iterations, runner.batch());
            const std::int64_t done = runner.advance(batch, control_);
            iterations = paused() ? 0 : iterations - done;
            if (iterations > 0)
                report(reported);
        }
    }

    bool paused() const { return options_.isPaused && options_.isPaused(); }

    /// Iterations until it is the next run's turn. Each change of turn costs a large system what it has in the CPU's
    /// cache, so there a turn is many batches.
    std::int64_t turnOf(const Entrant& runner, bool framed) const {
        const bool large = live_ && !runner.run().device.isGpu() && problem_.facts.nonZeros > 1'000'000;
        const std::int64_t turn = (large ? 12 : 1) * runner.batch();
        return framed ? std::clamp<std::int64_t>(runner.iterationsToNextFrame(), 1, turn) : turn;
    }

    void storeFrame(Entrant& runner) {
        const auto& frames = runner.run().frames;
        if (runner.ended() || (!frames.empty() && frames.back()->iteration == runner.run().iterations))
            return;
        const Stopwatch watch;
        runner.storeFrame();
        allowance_.spend(watch.seconds());
    }

    /// Progress is the share of the powers of ten that the residual has to fall.
    void report(const Entrant& runner) {
        const Run& run = runner.run();
        if (run.history.empty()) { // it has given way to another attempt
            control_.report("Setting up", -1);
            return;
        }
        const double fallen = std::log(run.history.back() / run.history.front()) /
                              std::log(run.request.settings.tolerance / run.history.front());
        // Each move of the progress bar repaints the window, at the solvers' cost.
        if (progress_ < 0 || sinceProgress_.seconds() > 0.5) {
            progress_ = std::isfinite(fallen) ? std::clamp(fallen, 0.0, 1.0) : -1;
            sinceProgress_ = {};
        }
        control_.report(
            fmt::format("{}: iteration {}, residual {:.1e}", run.method, run.iterations, run.history.back()),
            progress_);
    }

    Runs snapshots() {
        Runs runs = options_.earlier;
        for (const auto& runner : runners_)
            runs.push_back(runner->snapshot());
        return runs;
    }

    void publish() {
        if (options_.publish)
            options_.publish(snapshots());
    }

    const Problem& problem_;
    RaceOptions options_;
    TaskControl& control_;
    bool live_; ///< whether someone looks on
    std::vector<std::unique_ptr<Entrant>> runners_;
    FrameAllowance allowance_;
    double progress_ = -1;
    Stopwatch sinceProgress_;
};

} // namespace

Runs race(const Problem& problem, std::span<const RunRequest> requests, RaceOptions options, TaskControl& control) {
    if (!problem.system)
        throw InputError(problem.input->source, "this is a graph, which has no system to solve; split it with scc");
    validateRequests(requests);
    return Race(problem, requests, std::move(options), control).run();
}

} // namespace residua
