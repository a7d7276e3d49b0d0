#include "engine/study/recording/verdict.hpp"

#include "engine/study/recording/measure_error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace residua::recording {
namespace {

/// Relative to |b| if it is the residual's own norm, and otherwise to its first value.
std::vector<double> historyOf(const LoggedSolve& solve) {
    if (solve.norms.empty() || solve.producer.norm == "no") // a factorisation, which starts from zero
        return solve.iterations == 1 && solve.claim && !std::isnan(solve.residual) ? std::vector{1.0, solve.residual}
                                                                                   : std::vector<double>();
    const double scale = solve.producer.norm.empty() && solve.load > 0 ? solve.load : solve.norms.front();
    std::vector<double> history = solve.norms;
    history.resize(solve.iterations + 1, history.back());
    for (double& norm : history)
        norm /= scale > 0 ? scale : 1;
    return history;
}

std::string claimOf(const LoggedSolve& solve) {
    const Producer& producer = solve.producer;
    return producer.reason.empty() ? "It ended" : fmt::format("{} says {}", producer.name, producer.reason);
}

/// Of a solve that its program takes for done.
Outcome judgeSuccess(const LoggedSolve& solve, MeasuredError measured) {
    const double error = measured.ofFields;
    const std::string claim = claimOf(solve),
                      handOver = "Give the recorder the answer at the end, as finish(x) does in Python.";
    if (solve.claim == Claim::unsaid && solve.iterations == 0 && solve.residual > solve.tolerance())
        return {Verdict::notChecked, "It gave the recorder nothing but its start.", handOver};
    if (std::isnan(solve.residual) && !solve.isDoubtful)
        return {Verdict::notChecked, claim + ". Residua had no product of the matrix with its answer to check that by.",
                solve.producer.name == "PETSc" ? "Watch it with --matrix-free, and without -ksp_diagonal_scale."
                                               : handOver};
    const bool isMeasured = !std::isnan(error);
    const std::string evidence =
        isMeasured ? fmt::format("the error is {:.1e}, at a true residual of {:.1e}", error, solve.residual)
        : solve.isDoubtful && solve.scaledResidual > solve.residual
            ? fmt::format("with its rows scaled alike, the residual is {:.1e}", solve.scaledResidual)
            : fmt::format("the true residual is {:.1e}", solve.residual);
    const bool fallsShort = solve.claim == Claim::unsaid && !(solve.residual <= 2 * solve.tolerance());
    if (fallsShort)
        return {solve.residual <= 1e4 ? Verdict::limit : Verdict::diverged,
                fmt::format("{} short of its tolerance of {:.0e}: {}.", claim, solve.tolerance(), evidence),
                "Race other methods on its system."};
    if (const double allowed = allowedError(solve.tolerance());
        error <= allowed && measured.ofSmallValues > 5 * allowed)
        return {Verdict::notChecked,
                fmt::format("{}, and {}. But many values are far smaller than the rest, and their own error is {:.1e}. "
                            "Residua cannot tell whether they matter.",
                            claim, evidence, measured.ofSmallValues),
                "If they are a quantity that you need, lower the tolerance."};
    if (isMeasured ? error <= allowedError(solve.tolerance()) : !solve.isDoubtful)
        return {Verdict::converged,
                fmt::format("{}, and {}.{}", claim, evidence, isMeasured ? "" : " Its error was not measured.")};
    const bool isLoose = solve.atol > solve.rtol * solve.load;
    return {
        Verdict::stagnated, fmt::format("{}, but the answer is wrong: {}.", claim, evidence),
        solve.producer.reason == "CONVERGED_ITS"
            ? "It made a fixed number of iterations, and tested nothing. Use a Krylov method with a tolerance."
        : solve.scaledResidual > 100 * solve.residual
            ? "A few heavy rows hide the others from its norm. Scale the rows, or stop by the preconditioned norm."
        : isLoose ? "Its absolute tolerance ended it. Lower that."
        : solve.residual > 100 * solve.tolerance()
            ? "What it stops by lies far below the true residual. Stop by the unpreconditioned norm, or use another "
              "preconditioner."
            : "The matrix is so ill-conditioned that this tolerance says little. Lower it."};
}

/// Whether the second half of a history has not halved the residual.
bool hasStalled(const std::vector<double>& history) {
    const auto middle = history.begin() + std::ssize(history) / 2;
    return history.size() > 20 &&
           *std::min_element(middle, history.end()) > 0.5 * *std::min_element(history.begin(), middle);
}

Outcome judge(const LoggedSolve& solve, const Run& run, double errorOfSmallValues, bool isOver) {
    if (!solve.claim)
        return isOver ? Outcome{Verdict::cancelled, "The program, or its recording, ended during this solve."}
                      : Outcome();
    const std::string claim = claimOf(solve), race = "Race other methods on its system, and see the findings.";
    const std::string left =
        std::isfinite(solve.residual) ? fmt::format(" The true residual is {:.1e}.", solve.residual) : "";
    switch (*solve.claim) {
    case Claim::atLimit:
        if (hasStalled(run.history))
            return {Verdict::stagnated, claim + ", and more iterations would hardly help." + left, race};
        return {Verdict::limit, claim + "." + left, "Allow more iterations, or race other methods on its system."};
    case Claim::diverged:
        return {Verdict::diverged, claim + "." + left, race};
    case Claim::brokeDown:
        return {Verdict::breakdown, claim + "." + left, race};
    case Claim::failed:
        return {Verdict::breakdown,
                fmt::format("{} ended it with an error: {}.", solve.producer.name, solve.producer.reason), race};
    default:
        return judgeSuccess(solve, {run.errorEstimate, errorOfSmallValues});
    }
}

} // namespace

Run runOf(const LoggedSolve& solve, const Kept* kept, bool isOver) {
    static const auto elsewhere = std::make_shared<const Machine>();
    Run run = kept != nullptr ? kept->figures : Run();
    run.solver = run.request.solver = SolverSpec(foreignSolver());
    run.method = run.request.spelling = solve.method.empty() ? "unknown" : solve.method;
    run.request.settings.tolerance = std::clamp(solve.tolerance(), 1e-16, 0.5);
    run.producer = solve.producer;
    run.producer.title = solve.producer.name + " " + solve.method;
    run.madeOn = elsewhere;
    run.iterations = std::max(run.iterations, solve.iterations);
    run.history = historyOf(solve);
    run.residual = solve.residual;
    run.solveSeconds = solve.seconds;
    if (run.frames.empty() && !std::isnan(solve.residual)) {
        run.trueResiduals = {{solve.iterations, solve.residual}};
        for (std::size_t k = 0; k < solve.fieldResiduals.size(); ++k)
            run.fields.push_back({solve.fieldNames[k], {{solve.iterations, solve.fieldResiduals[k]}}});
    }
    run.outcome = judge(solve, run, kept != nullptr ? kept->errorOfSmallValues : NAN, isOver);
    if (kept != nullptr && !kept->fault.empty())
        run.outcome.remedy = kept->fault;
    return run;
}

} // namespace residua::recording
