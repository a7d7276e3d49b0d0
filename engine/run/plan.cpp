#include "engine/run/plan.hpp"

#include "engine/diagnose/forecast.hpp"
#include "engine/run/suitability.hpp"
#include "kernels/exec/gpu_choice.hpp"
#include "kernels/exec/gpu_faults.hpp"
#include "kernels/solvers/preconditioners/blocks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

/// A method that `auto` may try, with its usual costs in products with the matrix.
struct Candidate {
    std::string_view solver;
    Attempt::Kind kind;
    double setup, each;
    double iterations; ///< for one level, as a share of those of CG with the diagonal
    bool (*applies)(const Problem&) = [](const Problem&) { return true; };
};

bool isPlainGrid(const Problem& problem) {
    return problem.system->stencil && problem.system->stencil->fixed.empty();
}

bool mayBeDefinite(const Problem& problem) {
    return problem.facts.zeroDiagonals.empty() && std::ranges::none_of(problem.findings, [](const Finding& finding) {
               return finding.code == "indefinite" || finding.code == "saddle-point";
           });
}

bool isNotForCg(const Problem& problem) {
    return !problem.facts.symmetric || !mayBeDefinite(problem);
}

/// Upwind differences have this much skew from a cell Péclet number of 1 on.
bool isUpwind(const Problem& problem) {
    return problem.facts.weaklyDominant && !problem.facts.diagonallyDominant && problem.facts.skew > 0.65;
}

bool isSaddlePoint(const Problem& problem) {
    return !problem.system->fieldOf.empty() &&
           (!problem.facts.zeroDiagonals.empty() || !problem.facts.negativeDiagonals.empty());
}

/// Multigrid then aggregates by itself, with one mode.
bool isEvenScalar(const Problem& problem) {
    return mayBeDefinite(problem) && problem.system->nearNullSpace.modes <= 1 &&
           hasEvenCouplings(*problem.system->matrix);
}

bool isOtherDefinite(const Problem& problem) {
    return mayBeDefinite(problem) && !isEvenScalar(problem);
}

/// Its real equivalent may have eigenvalues along the imaginary axis, on which BiCGSTAB and its kin crawl.
bool isOtherComplex(const Problem& problem) {
    return problem.system->matrix->isComplex && !problem.facts.symmetric;
}

bool isRealOrHermitian(const Problem& problem) {
    return !isOtherComplex(problem);
}

bool hasZeroOnDiagonal(const Problem& problem) {
    return !problem.facts.zeroDiagonals.empty();
}

using enum Attempt::Kind;
// clang-format off
const Candidate candidates[] = {
    // solver                                                   kind        setup each iterations
    {"rb-sor",                                                  oneLevel,     1,  0.6,  1,    isPlainGrid},
    {"cg+jacobi",                                               oneLevel,     8,  1.5,  1,    mayBeDefinite},
    {"cg+ilu(ordering=natural)",                                oneLevel,   150,  3.5,  0.33, mayBeDefinite},
    {"cg+amg",                                                  multilevel, 260, 11,   15,    isEvenScalar},
    {"cg+amg(coarsening=classical)",                            multilevel, 400, 18,   16,    isEvenScalar},
    {"cg+amg",                                                  multilevel, 400, 18,   16,    isOtherDefinite},
    {"fgmres+schur",                                            multilevel, 400, 25,   60,    isSaddlePoint},
    {"fgmres+schur(approximation=commutator)",                  multilevel, 500, 35,   80,    isSaddlePoint},
    {"gabp",                                                    oneLevel,    30,  3,    0.3,  isUpwind},
    {"gmres(restart=100)+ilu",                                  oneLevel,    60,  9,    0.25, isOtherComplex},
    {"qmrcgstab+jacobi",                                        oneLevel,     8,  3.5,  0.8,  isRealOrHermitian},
    {"minres+jacobi",                                           oneLevel,     8,  2,    2,    isNotForCg},
    {"qmrcgstab+ilu",                                           oneLevel,    60,  7,    0.45},
    {"qmrcgstab+amg",                                           multilevel, 400, 36,   16},
    {"gmres(restart=100)+amg(smoother=ilu,sweeps=1)",           multilevel, 900, 40,   20,    isNotForCg},
    {"gmres(restart=100)+ilu(fill=2,ordering=natural)",         oneLevel,   600, 20,    0.2},
    {"minres",                                                  oneLevel,     8,  2,    3,    hasZeroOnDiagonal},
    {"gmres(restart=100)",                                      oneLevel,     8, 10,    1,    hasZeroOnDiagonal},
    {"qmrcgstab",                                               oneLevel,     8,  3.5,  3,    hasZeroOnDiagonal},
};
// clang-format on

Attempt attemptFor(const Candidate& candidate, const Problem& problem, const Forecast& forecast,
                   const RunRequest& request) {
    constexpr double kernelsInCycle = 45;
    const bool isMultilevel = candidate.kind == multilevel;
    SolverSpec solver(candidate.solver);
    // A restart sets a saddle point back far, so its cycle is as long as 4 GB allow.
    if (solver.traits().flexible)
        solver.set("restart", std::clamp(250'000'000 / (problem.system->matrix->rows + 1), 30, 300));
    const bool isMisfit = isMultilevel && !forecast.suitsMultigrid() && !solver.has(&SolverTraits::splits);
    const double iterations = candidate.iterations * (!isMultilevel ? forecast.plainIterations() : isMisfit ? 10 : 1);
    // In its own order ILU has a kernel for each wave.
    const double kernels = isMultilevel                                                 ? kernelsInCycle
                           : candidate.solver.find("natural") != std::string_view::npos ? 2 * forecast.plainIterations()
                                                                                        : 2 * candidate.each;
    const double setup = forecast.secondsFor(candidate.setup * forecast.productBytes(), 30 * kernels);
    return {.solver = solver.inheriting(request.solver, SolverSpec::Keep::theirs),
            .settings = request.settings,
            .kind = candidate.kind,
            .setupSeconds = setup,
            .seconds = setup + iterations * forecast.secondsFor(candidate.each * forecast.productBytes(), kernels),
            .kernels = kernels,
            .probe = 2 * std::llround(std::max(4.0, (isMultilevel ? candidate.iterations : iterations) / 4))};
}

/// The most promising first.
std::vector<Attempt> attemptsOn(Device device, const Problem& problem, const RunRequest& request) {
    const Forecast forecast(problem, device);
    const Treatments& treatments = request.settings.treatments;
    std::vector<Attempt> attempts;
    for (const Candidate& candidate : candidates)
        if (candidate.applies(problem) && !whyUnsuitable(problem, candidate.solver, treatments) &&
            (candidate.applies != isPlainGrid || treatments == Treatments{}))
            attempts.push_back(attemptFor(candidate, problem, forecast, request));
    // The one method that goes on when the others do not fit on the GPU.
    if (device.isGpu() && problem.facts.diagonallyDominant)
        attempts.push_back(attemptFor({"jacobi", oneLevel, 8, 1.5, 100}, problem, forecast, request));
    // A factorisation cannot stall, so it is worth twice an iteration's forecast. But it leaves no curve to look at, so
    // a wait that nobody would notice goes to the iterations first.
    constexpr double unnoticedSeconds = 0.03;
    if (request.allowDirect)
        attempts.push_back({.solver = "direct",
                            .settings = request.settings,
                            .kind = direct,
                            .seconds = unnoticedSeconds + forecast.directSeconds() / 2});
    std::ranges::stable_sort(attempts, {}, &Attempt::seconds);
    const auto plain = std::ranges::find_if(
        attempts, [](const Attempt& attempt) { return attempt.solver.name().ends_with("+jacobi"); });
    if (forecast.mayBeEasy() && plain != attempts.end() && plain != attempts.begin() &&
        attempts.front().solver.name() != "rb-sor") {
        plain->isTrial = true;
        plain->probe = 12;
        std::rotate(attempts.begin(), plain, plain + 1);
    }
    return attempts;
}

double likelyHostSeconds(const Problem& problem, const RunRequest& request) {
    const SolverSpec& solver = request.solver;
    if (solver.traits().automatic)
        return std::ranges::min(attemptsOn(Device::cpu(), problem, request), {}, &Attempt::seconds).seconds;
    const Forecast forecast(problem, Device::cpu());
    double products = 3 * forecast.plainIterations();
    if (solver.has(&SolverTraits::readsModes) || solver.has(&SolverTraits::splits))
        products = 300;
    else if (!solver.traits().krylov && solver.name() != "rb-sor" && !problem.facts.diagonallyDominant)
        products *= products / 16;
    return forecast.secondsFor(std::min(products, 3.0 * static_cast<double>(request.settings.maxIterations)) *
                               forecast.productBytes());
}

void chooseDevice(Plan& plan, const Problem& problem, const RunRequest& request) {
    constexpr double gpuWakeSeconds = 0.4;
    const Matrix& matrix = *problem.system->matrix;
    if (request.device || request.solver.isSerial() || request.solver.traits().direct) {
        plan.device = request.device.value_or(Device::cpu());
    } else if (!request.settings.gpuMemory && likelyHostSeconds(problem, request) < gpuWakeSeconds) {
        plan.why = "It is little work, so it stays on the CPU.";
    } else if (gpus().empty()) {
        plan.why = gpuSurvey().blamesDriver ? gpuSurvey().whyNone : "There is no GPU.";
    } else if (gpuLoss()) {
        plan.why = "The GPU has failed, so it runs on the CPU.";
    } else {
        plan.device = *bestGpu(12 * matrix.storedEntries() + std::size_t{100} * matrix.rows);
        plan.why =
            request.settings.gpuMemory ? "A budget of GPU memory was given." : "The work is worth waking the GPU.";
    }
}

std::string_view whyFirst(const Attempt& attempt) {
    if (attempt.isTrial)
        return "a few of its iterations show whether the system is easy";
    if (attempt.kind == direct)
        return "the matrix is narrow enough to factorise in about the time that iterating would take";
    if (attempt.solver.has(&SolverTraits::splits))
        return "the matrix is a saddle point";
    return attempt.kind == multilevel ? "the system is large enough to repay multigrid's set-up"
                                      : "it should converge before multigrid would repay its set-up";
}

/// CG, MINRES and the stationary methods take the same steps in any units. The other Krylov methods lower the
/// residual's norm, and so neglect the light rows. One that is asked for with no preconditioner is left as the textbook
/// has it.
bool needsScaling(const MatrixFacts& facts, const SolverSpec& asked, const SolverSpec& tried) {
    constexpr double harmfulSpread = 1e4;
    const SolverTraits& traits = tried.traits();
    return traits.krylov && !traits.needsSymmetry && (asked.preconditioner() != nullptr || asked.traits().automatic) &&
           std::max(facts.rowSpread, facts.outsizedColumns.worst) > harmfulSpread;
}

} // namespace

Plan planRun(const Problem& problem, const RunRequest& request) {
    const SolverSpec& asked = request.solver;
    Plan plan;
    chooseDevice(plan, problem, request);
    if (asked.traits().automatic) {
        plan.attempts = attemptsOn(plan.device, problem, request);
        plan.lastRemedy =
            "No fallback is left. Heed the findings, scale the equations, or try gmres with a long restart.";
        plan.why = fmt::format("Chose {}: {}.{}{}", plan.attempts.front().solver.name(),
                               whyFirst(plan.attempts.front()), plan.why.empty() ? "" : " ", plan.why);
    } else {
        plan.attempts = {{asked, request.settings}};
    }
    if (asked.traits().direct && request.settings.treatments != Treatments{})
        plan.why = asked.title() + " orders and pivots for itself, so it takes no treatment.";
    for (Attempt& attempt : plan.attempts)
        attempt.settings.treatments.scale |= needsScaling(problem.facts, asked, attempt.solver);
    // Scaling can also spoil a preconditioner, so the method has a second try as it was asked for.
    if (!asked.traits().automatic && plan.attempts.front().settings.treatments != request.settings.treatments) {
        plan.attempts.push_back(plan.attempts.front());
        plan.attempts.back().settings.treatments = request.settings.treatments;
    }
    return plan;
}

} // namespace residua
