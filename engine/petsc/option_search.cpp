#include "engine/petsc/option_search.hpp"

#include "engine/base/deadline.hpp"
#include "engine/petsc/installation.hpp"
#include "engine/petsc/petsc_runner.hpp"
#include "engine/petsc/settings.hpp"
#include "engine/report/command_text.hpp"
#include "engine/run/race.hpp"
#include "engine/study/recording/recorded_solve.hpp"
#include "kernels/solvers/accuracy.hpp"

#include <fmt/format.h>

#include <deque>

namespace residua::petsc {
namespace {

/// The setting with a tighter -ksp_rtol, if PETSc stopped by that too early for a right answer.
std::optional<Setting> tightened(Setting setting, const Run& run) {
    const double tolerance = run.request.settings.tolerance;
    const std::string usual = fmt::format("-ksp_rtol {} ", tolerance);
    const std::size_t place = setting.options.find(usual);
    if (place == std::string::npos || run.outcome.verdict != Verdict::stagnated ||
        run.producer.reason != "CONVERGED_RTOL")
        return std::nullopt;
    const double excess = std::max(run.residual / tolerance, run.errorEstimate / errorLimit(tolerance));
    const double tighter = std::max(1e-14, tolerance / std::max(10.0, 10 * excess));
    setting.options.replace(place, usual.size(), fmt::format("-ksp_rtol {:.0e} ", tighter));
    return tighter < tolerance ? std::optional(setting) : std::nullopt;
}

bool comesBefore(const Trial& a, const Trial& b) {
    return a.isRight() && (!b.isRight() || a.seconds() < b.seconds());
}

} // namespace

SearchRequest searchFor(const StudySystem& system, RunRequest common, bool keepsTolerance) {
    if (!system.recorded)
        return {std::move(common)};
    if (!keepsTolerance)
        common.settings.tolerance = system.runs.front()->request.settings.tolerance;
    return {std::move(common), system.recorded->prefix};
}

Ranking findOptions(const Problem& problem, const SearchRequest& request, TaskControl& control) {
    const Installation installation = prepareDriver(control);
    const Stopwatch watch;
    const std::vector<Setting> suited = suitedSettings(problem, request.common, installation.packages);
    std::deque<Setting> waiting(suited.begin(), suited.end());
    Ranking ranking;
    while (!waiting.empty() && watch.seconds() < request.seconds) {
        const Setting setting = waiting.front();
        waiting.pop_front();
        const double left = request.seconds - watch.seconds();
        RunRequest trial = typedRequest(request.common, *request.common.petsc, setting.options);
        trial.petsc->isTrial = true;
        // One that is slower than the best cannot win. Until there is a best, each leaves time for the others.
        trial.petsc->mostSeconds = !ranking.empty() && ranking.front().isRight()
                                       ? 1.5 * ranking.front().seconds() + 0.5
                                       : left / std::min(3.0, 1.0 + static_cast<double>(waiting.size()));
        Deadline deadline(control, "Trying " + setting.name, left);
        Run run = *race(problem, {&trial, 1}, {.onPetsc = makeRunner}, deadline).front();
        if (run.method == "options") // PETSc never named it
            run.producer.title = "PETSc " + (run.method = setting.name);
        const bool isOver = run.outcome.verdict == Verdict::cancelled;
        if (isOver && watch.seconds() >= request.seconds)
            run.outcome = {Verdict::limit, "The time for the search ran out."};
        if (const auto again = tightened(setting, run))
            waiting.push_front(*again);
        std::string advice = setting.advice;
        if (!problem.thinning && problem.system->matrix->isComplex)
            advice += " It was tried on the real equivalent of the complex system.";
        ranking.push_back({std::make_shared<const Run>(std::move(run)),
                           withPetscPrefix(setting.options, request.prefix), std::move(advice)});
        std::ranges::stable_sort(ranking, comesBefore);
        if (request.publish)
            request.publish(ranking);
        if (isOver)
            break;
    }
    return ranking;
}

} // namespace residua::petsc
