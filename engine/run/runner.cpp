#include "engine/run/runner.hpp"

#include "engine/base/text.hpp"
#include "engine/run/field_residuals.hpp"
#include "engine/run/rerun.hpp"
#include "engine/run/suitability.hpp"
#include "kernels/base/stopwatch.hpp"
#include "kernels/exec/gpu_faults.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace residua {

Runner::Runner(const Problem& problem, const RunRequest& request, KeptSetup* kept) : problem_(problem), kept_(kept) {
    run_.request = request;
    run_.solver = request.solver;
    run_.method = request.solver.name();
    run_.device = request.device.value_or(Device::cpu());
    if (auto refusal = whyUnsolvable(problem, request.settings.tolerance)) {
        run_.outcome = std::move(*refusal);
        return;
    }
    const bool isKept = kept != nullptr && kept->session;
    Plan plan = isKept ? kept->plan : planRun(problem, request);
    // If the kept one fails on this right-hand side, the others are still there.
    if (isKept && request.solver.traits().automatic) {
        std::ranges::copy_if(planRun(problem, request).attempts, std::back_inserter(plan.attempts),
                             [&](const Attempt& other) { return other.solver != kept->plan.attempts.front().solver; });
        plan.attempts.front().probe = request.settings.maxIterations;
    }
    run_.solver = plan.attempts.front().solver;
    run_.method = run_.solver.name();
    run_.device = plan.device;
    run_.choice = plan.why;
    portfolio_.emplace(problem, std::move(plan), request.solver.traits().automatic);
}

std::shared_ptr<const Run> Runner::snapshot() {
    if (!snapshot_)
        snapshot_ = std::make_shared<const Run>(run_);
    return snapshot_;
}

/// Turns what can go wrong in `work` into the attempt's verdict.
template <class Work>
void Runner::guarded(Work work) {
    const auto fail = [&](Verdict verdict, std::string reason, std::string remedy) {
        solver_.reset();
        run_.outcome = {verdict, std::move(reason), std::move(remedy)};
        run_.outcome.blamesMethod = verdict == Verdict::unsuitable;
    };
    snapshot_.reset();
    try {
        work();
    } catch (const Unsuitable& refusal) {
        solver_.reset();
        run_.outcome = worded({Verdict::unsuitable, refusal.why});
    } catch (const std::length_error& limit) {
        fail(Verdict::unsuitable, limit.what(), "Use jacobi, or a Krylov method with no preconditioner but jacobi.");
    } catch (const OutOfMemory& lack) {
        fail(Verdict::failed, lack.what(),
             run_.device.isGpu() ? "Run it on the CPU, allow it more GPU memory, or use jacobi, which streams."
                                 : "Use a method that needs less memory, or a smaller problem.");
    } catch (const DeviceError& fault) {
        fail(Verdict::failed, fault.what(), "Run it on the CPU.");
    } catch (const std::bad_alloc&) {
        fail(Verdict::failed, "The machine ran out of memory.", "Use a method that needs less, or a smaller problem.");
    }
}

void Runner::prepare(TaskControl& control) {
    while (!solver_ && !ended()) {
        guarded([&] { beginAttempt(control); });
        if (ended())
            conclude();
    }
}

void Runner::beginAttempt(TaskControl& control) {
    const Attempt& attempt = portfolio_->current();
    run_.solver = attempt.solver;
    run_.method = attempt.solver.name();
    run_.scaledUnasked = attempt.settings.treatments.scale && !run_.request.settings.treatments.scale;
    if (auto refusal = whyUnsuitable(problem_, attempt.solver, attempt.settings.treatments)) {
        run_.outcome = std::move(*refusal);
    } else {
        run_.device = attempt.solver.traits().direct || leftGpu_ ? Device::cpu() : portfolio_->plan().device;
        if (auto session = kept_ != nullptr ? std::move(kept_->session) : nullptr) {
            session->restartOn(*problem_.system, control);
            solver_ = std::move(session);
        } else {
            solver_ = makeSolver(problem_, attempt, run_.device, control);
        }
        batches_ = {};
        choppedSeconds_ = 0;
        adopt(solver_->record());
        if (auto variance = solver_->variance(); !variance.empty())
            run_.variance = std::make_shared<const std::vector<double>>(std::move(variance));
    }
}

std::int64_t Runner::advance(std::int64_t iterations, TaskControl& control) {
    if (!solver_)
        return iterations;
    iterations = std::min(iterations, portfolio_->nextReview() - run_.iterations);
    guarded([&] {
        constexpr double longEnough = 0.002;
        const bool chopped = iterations < batches_.size();
        if (const double seconds = batches_.advance(*solver_, iterations); chopped && seconds < longEnough)
            choppedSeconds_ += seconds;
        adopt(solver_->record());
    });
    if (ended()) {
        conclude();
    } else if (run_.iterations >= portfolio_->nextReview()) {
        const Stopwatch watch;
        const bool givesWay = portfolio_->review(run_, control);
        earlierSeconds_ += watch.seconds();
        run_.setupSeconds += watch.seconds();
        if (givesWay)
            changeAttempt("was slow");
    }
    return iterations;
}

void Runner::retime(TaskControl& control) {
    if (!ended() || std::exchange(choppedSeconds_, 0) <= 0.1 * run_.solveSeconds)
        return;
    snapshot_.reset();
    try {
        Rerun rerun(problem_);
        rerun.advanceTo(run_, run_.iterations, control);
        run_.setupSeconds = std::min(run_.setupSeconds, rerun.record().setupSeconds + earlierSeconds_);
        run_.solveSeconds = std::min(run_.solveSeconds, rerun.record().solveSeconds);
    } catch (const Unrepeatable&) {
        run_.notes.emplace_back("It could not be timed again, so its time includes some of the cost of watching.");
    }
}

void Runner::cancel() {
    if (ended())
        return;
    cancelled_ = true;
    guarded([&] {
        run_.outcome = {Verdict::cancelled, "The run was cancelled before it began.", "Run it again."};
        if (solver_) {
            solver_->cancel();
            adopt(solver_->record());
        }
    });
    conclude();
}

void Runner::setFrameBudget(std::size_t bytes) {
    snapshot_.reset();
    frames_.setBudget(run_, bytes);
}

void Runner::storeFrame() {
    takeFrame();
    if (ended())
        conclude();
}

void Runner::takeFrame() {
    if (!solver_ || run_.history.empty())
        return;
    guarded([&] {
        Iterate iterate = solver_->iterate();
        addFieldResiduals(run_, problem_, iterate.residual);
        frames_.store(run_, {run_.iterations, std::move(iterate.solution), std::move(iterate.residual)});
    });
}

Outcome Runner::worded(const Ending& ending) const {
    const Attempt& attempt = portfolio_->current();
    Outcome outcome = outcomeOf(ending, attempt.solver);
    if (outcome.blamesMethod && ending.verdict == Verdict::stagnated && !problem_.facts.zeroDiagonals.empty() &&
        !attempt.settings.treatments.permute && attempt.solver.preconditioner() == nullptr)
        outcome.remedy = "The zeros on the diagonal rule out most preconditioners. Use fgmres+schur for a saddle "
                         "point, permute the rows for gmres+ilu, or use auto.";
    return outcome;
}

void Runner::adopt(const SolveRecord& record) {
    static_cast<SolveFigures&>(run_) = record;
    run_.outcome = worded(record.outcome);
    run_.notes.resize(record.notes.size());
    std::ranges::transform(record.notes, run_.notes.begin(), sentenceOf);
    run_.setupSeconds += earlierSeconds_;
    if (run_.scaledUnasked)
        run_.notes.insert(run_.notes.begin(), "The system was scaled, as this method would neglect its light rows.");
    if (!whyStartedAgain_.empty())
        run_.notes.insert(run_.notes.begin(), whyStartedAgain_);
}

/// Rounding stops every iteration alike, but not a direct solve, which refines in extended precision.
bool Runner::isAtFloor() const {
    return run_.outcome.verdict == Verdict::stagnated && !run_.outcome.blamesMethod && run_.residual < 1e-2;
}

bool Runner::hasNextAttempt() const {
    const SolveSettings& asked = run_.request.settings;
    const Verdict verdict = run_.outcome.verdict;
    const bool deviceIsLost = verdict == Verdict::failed && run_.device.isGpu() && gpuLoss();
    if (isSuccess(verdict) || cancelled_ || verdict == Verdict::limit || deviceIsLost ||
        (isAtFloor() && asked.precision == Precision::float32))
        return false;
    return portfolio_->hasNext(isAtFloor());
}

void returnStartIfBetter(Run& run, const Problem& problem) {
    if (isSuccess(run.outcome.verdict) || run.outcome.verdict == Verdict::cancelled || run.frames.empty() ||
        run.iterations == 0 || run.outcome.verdict == Verdict::failed)
        return;
    // A stalled run can have a small residual, and not one right digit.
    const bool lost = run.outcome.verdict != Verdict::limit && run.errorEstimate > 1;
    if (!lost && run.residual <= run.history.front())
        return;
    run.returnsStart = true;
    run.notes.emplace_back(run.residual <= run.history.front()
                               ? "The last iterate's error may be larger than the solution, so the start is the result."
                               : "The last iterate's residual is larger than the start's, so the start is the result.");
    run.residual = run.history.front();
    run.backwardError = run.errorEstimate =
        problem.system->start.empty() ? 1 : std::numeric_limits<double>::quiet_NaN();
}

/// Keeps an ended attempt as the result, or clears the way for the next.
void Runner::conclude() {
    if (!hasNextAttempt())
        takeFrame(); // which may fail too
    const bool leavesGpu = run_.outcome.verdict == Verdict::failed && run_.device.isGpu() && !run_.request.device;
    if (leavesGpu && !cancelled_) {
        whyStartedAgain_ = run_.outcome.reason + " So it started again on the CPU.";
        leftGpu_ = true;
        portfolio_->restart();
        forgetAttempt();
    } else if (hasNextAttempt()) {
        changeAttempt(fmt::format("ended as {}", verdictName(run_.outcome.verdict)));
    } else {
        if (const std::string& remedy = portfolio_->plan().lastRemedy; run_.outcome.blamesMethod && !remedy.empty())
            run_.outcome.remedy = remedy;
        returnStartIfBetter(run_, problem_);
        if (kept_ != nullptr && isSuccess(run_.outcome.verdict))
            *kept_ = {std::move(solver_),
                      {{portfolio_->current()},
                       run_.device,
                       "It kept the set-up of the right-hand side before.",
                       portfolio_->plan().lastRemedy}};
        if (!cancelled_) // else its memory is freed once the verdicts are out
            solver_.reset();
    }
}

void Runner::changeAttempt(const std::string& ending) {
    const std::string story = fmt::format("{} after {}", ending, counted(run_.iterations, "iteration"));
    portfolio_->moveOn(run_, isAtFloor());
    if (run_.request.solver.traits().automatic)
        run_.choice +=
            fmt::format(" {} {}, so {} took over.", run_.solver.text(), story, portfolio_->current().solver.text());
    else
        whyStartedAgain_ += fmt::format("{}On the scaled system it {}, so it started again without the scaling.",
                                        whyStartedAgain_.empty() ? "" : " ", story);
    forgetAttempt();
}

void Runner::forgetAttempt() {
    solver_.reset();
    earlierSeconds_ = run_.setupSeconds + run_.solveSeconds;
    adopt({});
    run_.frames.clear();
    run_.fields.clear();
    run_.variance.reset();
}

} // namespace residua
