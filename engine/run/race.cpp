#include "engine/run/race.hpp"

#include "engine/model/input_error.hpp"
#include "engine/run/runner.hpp"
#include "kernels/exec/stopwatch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

class Race {
public:
    Race(const Problem& problem, std::span<const RunRequest> requests, const RaceOptions& options, Monitor& monitor)
        : options_(options), monitor_(monitor) {
        runners_.reserve(requests.size());
        for (const RunRequest& request : requests)
            runners_.emplace_back(problem, request, options.frameBudget / requests.size());
    }

    Runs run() {
        publish();
        try {
            if (options_.watched)
                runTogether(runners_);
            else
                for (Runner& runner : runners_)
                    runTogether({&runner, 1});
        } catch (const Cancelled&) {
            std::ranges::for_each(runners_, &Runner::cancel);
        }
        publish();
        return snapshots();
    }

private:
    void runTogether(std::span<Runner> runners) {
        for (;;) {
            // Decided once a round, or the first run would use up every run's share.
            const bool framed = options_.watched && affordsFrames();
            std::int64_t wanted = 0;
            for (Runner& runner : runners) {
                runner.prepare(monitor_);
                if (options_.watched && runner.run().frames.empty())
                    storeFrame(runner);
                if (!runner.ended())
                    wanted = std::max(wanted, batchOf(runner, framed));
            }
            if (wanted == 0)
                return;
            publish();
            report(*std::ranges::find(runners, false, &Runner::ended));

            const Stopwatch waiting;
            const std::int64_t allowed = monitor_.awaitTurn(wanted);
            idleSeconds_ += waiting.seconds();
            // Someone who steps, or watches at a slow pace, sees every iteration.
            const bool slow = allowed == 1 && waiting.seconds() > 0.02;
            for (Runner& runner : runners) {
                runner.advance(std::min(allowed, batchOf(runner, framed)));
                if ((options_.watched && slow) || (framed && runner.iterationsToNextFrame() <= 0))
                    storeFrame(runner);
            }
        }
    }

    /// Frames may take a small share of the work's time, and much of the time that a slow pace leaves idle. A frame
    /// that a busy machine held up must not freeze the picture, so the quickest one sets a least rate.
    bool affordsFrames() const {
        const double now = clock_.seconds(), round = quickestFrame_ * static_cast<double>(runners_.size());
        return frameSeconds_ < 0.05 + 0.07 * now + 0.5 * idleSeconds_ || now - lastFrameAt_ > 0.25 + 15 * round;
    }

    static std::int64_t batchOf(const Runner& runner, bool framed) {
        return framed ? std::clamp<std::int64_t>(runner.iterationsToNextFrame(), 1, runner.batch()) : runner.batch();
    }

    void storeFrame(Runner& runner) {
        const Stopwatch watch;
        runner.storeFrame();
        frameSeconds_ += watch.seconds();
        lastFrameAt_ = clock_.seconds();
        if (!runner.ended())
            quickestFrame_ = std::min(quickestFrame_, watch.seconds());
    }

    /// Progress is the share of the powers of ten that the residual has to fall.
    void report(const Runner& runner) {
        const Run& run = runner.run();
        const double fallen = std::log(run.history.back() / run.history.front()) /
                              std::log(run.request.settings.tolerance / run.history.front());
        monitor_.report(
            fmt::format("{}: iteration {}, residual {:.1e}", run.method, run.iterations, run.history.back()),
            std::isfinite(fallen) ? std::clamp(fallen, 0.0, 1.0) : -1);
    }

    Runs snapshots() {
        Runs runs;
        for (Runner& runner : runners_)
            runs.push_back(runner.snapshot());
        return runs;
    }

    void publish() {
        if (options_.publish)
            options_.publish(snapshots());
    }

    const RaceOptions& options_;
    Monitor& monitor_;
    std::vector<Runner> runners_;
    Stopwatch clock_;
    double frameSeconds_ = 0, idleSeconds_ = 0, lastFrameAt_ = 0;
    double quickestFrame_ = std::numeric_limits<double>::infinity();
};

} // namespace

Runs race(const Problem& problem, std::span<const RunRequest> requests, const RaceOptions& options, Monitor& monitor) {
    if (!problem.system)
        throw InputError(problem.input->source, "this is a graph, which has no system to solve; split it with scc");
    validateRequests(requests);
    return Race(problem, requests, options, monitor).run();
}

} // namespace residua
