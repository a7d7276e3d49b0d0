#include "engine/run/runner.hpp"

#include "engine/run/direct_solve.hpp"
#include "engine/run/suitability.hpp"
#include "kernels/exec/stopwatch.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace residua {

Runner::Runner(const Problem& problem, const RunRequest& request, std::size_t frameBudget)
    : problem_(problem), frames_(frameBudget) {
    run_.request = request;
    run_.method = Method::parse(request.method).name();
    run_.device = request.device.value_or(Device::cpu());
    if (auto refusal = whyUnsolvable(problem, request.settings.tolerance)) {
        run_.outcome = std::move(*refusal);
        return;
    }
    plan_ = planRun(problem, request);
    run_.method = plan_.attempts.front().method.name();
    run_.device = plan_.device;
    run_.choice = plan_.why;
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
    };
    snapshot_.reset();
    try {
        work();
    } catch (const Unsuitable& refusal) {
        fail(Verdict::unsuitable, refusal.what(), refusal.remedy);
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

void Runner::prepare(Monitor& monitor) {
    while (!solver_ && !ended()) {
        guarded([&] { beginAttempt(monitor); });
        if (ended())
            conclude();
    }
}

void Runner::beginAttempt(Monitor& monitor) {
    Attempt attempt = plan_.attempts[attempt_];
    run_.method = attempt.method.name();
    if (auto refusal = whyUnsuitable(problem_, attempt.method)) {
        run_.outcome = std::move(*refusal);
    } else if (attempt.method.info->name == "sparse-lu") {
        run_.device = Device::cpu();
        DirectSolution direct = solveDirectly(problem_, attempt.settings.tolerance, monitor);
        adopt(direct.record);
        if (!direct.record.history.empty())
            frames_.store(run_,
                          {run_.iterations, std::move(direct.iterate.solution), std::move(direct.iterate.residual)});
    } else {
        if (!run_.device.isGpu())
            attempt.settings.gpuMemory.reset();
        solver_ = std::make_unique<Solver>(*problem_.system, problem_.facts.symmetric, attempt.method, attempt.settings,
                                           run_.device, monitor);
        batch_ = 1;
        adopt(solver_->record());
        if (auto variance = solver_->variance(); !variance.empty())
            run_.variance = std::make_shared<const std::vector<double>>(std::move(variance));
    }
}

void Runner::advance(std::int64_t iterations) {
    if (!solver_)
        return;
    guarded([&] {
        constexpr double batchSeconds = 0.01;
        const Stopwatch watch;
        solver_->advance(iterations);
        const double fitting = static_cast<double>(iterations) * batchSeconds / std::max(watch.seconds(), 1e-9);
        // Iterations that are queued behind a halt still cost their launches, so batches grow by steps.
        batch_ = static_cast<std::int64_t>(std::clamp(fitting, 1.0, 2.0 * std::max(iterations, batch_ / 2 + 1)));
        adopt(solver_->record());
    });
    if (ended())
        conclude();
}

void Runner::cancel() {
    if (ended())
        return;
    guarded([&] {
        run_.outcome = {Verdict::cancelled, "The run was cancelled before it began.", "Run it again."};
        if (solver_) {
            solver_->cancel();
            adopt(solver_->record());
        }
    });
    conclude();
}

void Runner::storeFrame() {
    if (!solver_)
        return;
    guarded([&] {
        Iterate iterate = solver_->iterate();
        frames_.store(run_, {run_.iterations, std::move(iterate.solution), std::move(iterate.residual)});
    });
}

void Runner::adopt(const SolveRecord& record) {
    static_cast<SolveRecord&>(run_) = record;
    run_.setupSeconds += earlierSeconds_;
}

bool Runner::fallsBack() const {
    const SolveSettings& asked = run_.request.settings;
    const Verdict verdict = run_.outcome.verdict;
    const bool atUsersLimit = verdict == Verdict::limit && run_.iterations >= asked.maxIterations;
    const bool atFloor =
        run_.residual < 1e-2 && run_.backwardError < (asked.precision == Precision::float32 ? 1e-6 : 1e-14);
    return attempt_ + 1 < plan_.attempts.size() && !isSuccess(verdict) && verdict != Verdict::cancelled &&
           !atUsersLimit && !atFloor;
}

/// Keeps an ended attempt as the result, or clears the way for the next.
void Runner::conclude() {
    const bool leavesGpu = run_.outcome.verdict == Verdict::failed && run_.device.isGpu() && !run_.request.device;
    if (leavesGpu) {
        run_.choice += fmt::format(" {} So it runs on the CPU.", run_.outcome.reason);
        run_.device = Device::cpu();
    } else if (fallsBack()) {
        run_.choice +=
            fmt::format(" {} ended as {} after {} iterations, so {} took over.", run_.method,
                        verdictName(run_.outcome.verdict), run_.iterations, plan_.attempts[++attempt_].method.name());
    } else {
        if (plan_.attempts.size() > 1 && run_.outcome.remedy.ends_with("auto."))
            run_.outcome.remedy = "No fallback is left. Heed the findings, rescale the equations, or try gmres with a "
                                  "long restart.";
        storeFrame();
        solver_.reset();
        return;
    }
    solver_.reset();
    earlierSeconds_ = run_.setupSeconds + run_.solveSeconds;
    adopt({});
    run_.frames.clear();
    run_.variance.reset();
}

} // namespace residua
