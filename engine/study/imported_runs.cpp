#include "engine/study/imported_runs.hpp"

#include "engine/base/text.hpp"
#include "engine/io/histories/histories.hpp"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>

namespace residua {
namespace {

constexpr std::string_view importedProducer = "imported";

Outcome outcomeOfImport(const Run& run) {
    const std::string& reason = run.producer.reason;
    const double tolerance = run.request.settings.tolerance;
    if (!reason.empty())
        return {reason.starts_with("CONVERGED")                      ? Verdict::converged
                : reason == "DIVERGED_ITS"                           ? Verdict::limit
                : isOneOf(reason, "DIVERGED_DTOL DIVERGED_NANORINF") ? Verdict::diverged
                                                                     : Verdict::breakdown,
                fmt::format("The file says {}, at a residual of {:.1e}.", reason, run.residual)};
    if (run.residual <= tolerance)
        return {Verdict::converged,
                fmt::format("The history ends at {:.1e}, within the tolerance of {:.2g}.", run.residual, tolerance)};
    if (!(run.residual <= 1e4))
        return {Verdict::diverged, fmt::format("The history ends at {:.1e}.", run.residual)};
    return {Verdict::limit, fmt::format("The history ends at {:.1e}, above the tolerance of {:.2g}. The file does not "
                                        "say why.",
                                        run.residual, tolerance)};
}

Run importedRun(History history, double tolerance) {
    static const auto elsewhere = std::make_shared<const Machine>();
    Run run;
    run.solver = run.request.solver = SolverSpec(foreignSolver());
    run.request.settings.tolerance = tolerance;
    run.method = history.name;
    run.producer = {std::string(importedProducer), history.name, history.norm, history.reason};
    run.madeOn = elsewhere;
    run.history = std::move(history.residuals);
    run.iterations = std::ssize(run.history) - 1;
    run.residual = run.history.back();
    for (std::int64_t k = 0; k < std::min(std::ssize(history.trueResiduals), run.iterations + 1); ++k)
        if (!std::isnan(history.trueResiduals[k]))
            run.trueResiduals.push_back({k, history.trueResiduals[k]});
    if (!run.trueResiduals.empty() && run.trueResiduals.back().iteration == run.iterations)
        run.residual = run.trueResiduals.back().residual;
    run.solveSeconds = history.seconds;
    run.notes = std::move(history.notes);
    run.outcome = outcomeOfImport(run);
    return run;
}

} // namespace

Runs importRuns(const std::string& path, const std::string& name, double tolerance, TaskControl& control) {
    std::vector<History> histories = loadHistories(path, control);
    const std::string stem = validUtf8(name.empty() ? std::filesystem::path(path).stem().string() : name);
    Runs runs;
    for (History& history : histories) {
        const std::string own = history.name.empty() ? std::to_string(runs.size() + 1) : history.name;
        const bool isAlone = histories.size() == 1 && (!name.empty() || history.name.empty());
        history.name = isAlone ? stem : fmt::format("{} {}", stem, own);
        Run run = importedRun(std::move(history), tolerance);
        run.request.spelling = validUtf8(baseName(path));
        runs.push_back(std::make_shared<const Run>(std::move(run)));
    }
    return runs;
}

double toleranceOf(const Runs& runs) {
    return (runs.empty() ? SolveSettings() : runs.front()->request.settings).tolerance;
}

bool isImported(const Run& run) {
    return run.producer.name == importedProducer;
}

Runs importedRuns(const Runs& runs) {
    Runs imported;
    std::ranges::copy_if(runs, std::back_inserter(imported), [](const auto& run) { return isImported(*run); });
    return imported;
}

Runs withoutImported(Runs runs) {
    std::erase_if(runs, [](const auto& run) { return isImported(*run); });
    return runs;
}

} // namespace residua
