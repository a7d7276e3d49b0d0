#include "engine/run/plan.hpp"

#include "engine/run/direct_solve.hpp"
#include "engine/run/suitability.hpp"
#include "kernels/exec/gpu_choice.hpp"
#include "kernels/exec/gpu_faults.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

// Round figures from the benchmarks. They need only be right to a factor of two or so.
constexpr double gpuWakeSeconds = 0.4;
constexpr double hostBytesPerSecondEachThread = 8e9, mostHostBytesPerSecond = 80e9;
/// What multigrid costs, set-up included, in iterations of CG with the diagonal.
constexpr double multigridCostOnCpu = 250, multigridCostOnGpu = 600, multigridFactorForElasticity = 2;
/// Red/black SOR on a grid takes more iterations than CG, and far cheaper ones.
constexpr double sorShareOfCg = 0.4;
/// Upwind differences reach it at a cell Péclet number of 1.
constexpr double strongSkew = 0.65;

bool isElastic(const Problem& problem) {
    return problem.system->nearNullSpace.modes > 1;
}

/// How many iterations CG with the diagonal is likely to take: a few for each unknown along the domain's width.
double likelyIterations(const Problem& problem) {
    const auto rows = static_cast<double>(problem.system->matrix->rows);
    if (problem.facts.diagonallyDominant || problem.system->matrix->isDense())
        return 40;
    int dim = static_cast<double>(problem.facts.nonZeros) > 10 * rows ? 3 : 2;
    if (problem.input->grid)
        dim = problem.input->grid->nz > 1 ? 3 : 2;
    else if (problem.input->mesh)
        dim = problem.input->mesh->dim;
    // A narrow band gives away a long, thin domain.
    const double width = std::max(std::pow(rows, 1.0 / dim), rows / (problem.facts.bandwidth + 1));
    return (isElastic(problem) ? 30 : 2.5) * width;
}

double multigridCost(const Problem& problem, Device device) {
    return (device.isGpu() ? multigridCostOnGpu : multigridCostOnCpu) *
           (isElastic(problem) ? multigridFactorForElasticity : 1);
}

/// The matrix and a plain method's vectors.
std::size_t likelyBytes(const Problem& problem) {
    const Matrix& matrix = *problem.system->matrix;
    return 12 * matrix.storedEntries() + std::size_t{100} * matrix.rows;
}

double likelyHostSeconds(const Problem& problem, const RunRequest& request) {
    const SolverSpec& solver = request.solver;
    double sweeps = likelyIterations(problem);
    if (solver.traits().automatic || solver.name().ends_with("+amg"))
        sweeps = std::min(sweeps, multigridCost(problem, Device::cpu()));
    else if (solver.traits().krylov || solver.name() == "rb-sor")
        sweeps *= 2;
    else if (!problem.facts.diagonallyDominant)
        sweeps *= sweeps / 2;
    sweeps = std::min(sweeps, static_cast<double>(request.settings.maxIterations));

    return sweeps * static_cast<double>(likelyBytes(problem)) /
           std::min(mostHostBytesPerSecond, hostBytesPerSecondEachThread * hostThreads());
}

void chooseDevice(Plan& plan, const Problem& problem, const RunRequest& request) {
    if (request.device || request.solver.isSerial()) {
        plan.device = request.device.value_or(Device::cpu());
    } else if (!request.settings.gpuMemory && likelyHostSeconds(problem, request) < gpuWakeSeconds) {
        plan.why = "It is little work, so it stays on the CPU.";
    } else if (gpus().empty()) {
        plan.why = gpuSurvey().blamesDriver ? gpuSurvey().whyNone : "There is no GPU.";
    } else if (gpuLoss()) {
        plan.why = "The GPU has failed, so it runs on the CPU.";
    } else {
        plan.device = *bestGpu(likelyBytes(problem));
        plan.why =
            request.settings.gpuMemory ? "A budget of GPU memory was given." : "The work is worth waking the GPU.";
    }
}

struct Choice {
    std::vector<std::string_view> methods;
    std::string why;
};

Choice chooseMethods(const Problem& problem, Device device, const Treatments& treatments) {
    const bool worthMultigrid = likelyIterations(problem) > multigridCost(problem, device);
    const auto& stencil = problem.system->stencil;
    if (stencil && stencil->fixed.empty() && treatments == Treatments{} &&
        sorShareOfCg * likelyIterations(problem) < multigridCost(problem, device))
        return {{"rb-sor", "cg+amg"}, "on a plain grid it needs no stored matrix, and moves the fewest bytes"};
    const bool weakDiagonal = !problem.facts.zeroDiagonals.empty() || !problem.facts.tinyDiagonals.rows.empty();
    if (treatments.permute && weakDiagonal)
        return {{"gmres+ilu", "qmrcgstab+ilu", "gmres+jacobi", "gmres"},
                "once the rows are exchanged, the diagonal allows an incomplete factorisation"};
    if (!problem.facts.zeroDiagonals.empty())
        return {{"gmres", "qmrcgstab"}, "the diagonal has zeros, which rules out the preconditioners"};
    if (problem.facts.weaklyDominant && !problem.facts.diagonallyDominant && problem.facts.skew > strongSkew)
        return {{"gabp", "qmrcgstab+amg", "qmrcgstab+ilu", "gmres+amg", "gmres+ilu"},
                "the matrix looks like strong upwind convection, on which Krylov methods are erratic"};
    if (!problem.facts.symmetric && problem.facts.weaklyDominant && worthMultigrid)
        return {{"qmrcgstab+amg", "qmrcgstab+ilu", "gabp", "gmres+ilu"},
                "the matrix is not symmetric, and large enough to repay multigrid's set-up"};
    if (whyUnsuitable(problem, "cg", treatments) ||
        std::ranges::count(problem.findings, "indefinite", &Finding::code) > 0)
        return {{"qmrcgstab+jacobi", "qmrcgstab+ilu", "gmres+amg", "gabp", "gmres+ilu"},
                problem.facts.symmetric ? "the matrix is indefinite" : "the matrix is not symmetric"};
    if (worthMultigrid)
        return {{"cg+amg", "cg+ilu", "cg+jacobi", "qmrcgstab+ilu", "gmres+ilu"},
                "the matrix is symmetric, and large enough to repay multigrid's set-up"};
    return {{"cg+jacobi", "cg+amg", "cg+ilu", "qmrcgstab+ilu", "gmres+ilu"},
            "the matrix is symmetric, and it should converge before multigrid would repay its set-up"};
}

void chooseAttempts(Plan& plan, const Problem& problem, const RunRequest& request) {
    const SolveSettings& settings = request.settings;
    const Choice choice = chooseMethods(problem, plan.device, settings.treatments);
    const Matrix& matrix = *problem.system->matrix;
    const bool direct = request.allowDirect && fitsDirectSolve(problem);
    // A method that takes far longer than it should gives way to the next.
    const auto allowance = static_cast<std::int64_t>(std::min(5000.0, 1500 + 3 * likelyIterations(problem)));
    for (const std::string_view name : choice.methods) {
        Attempt& attempt = plan.attempts.emplace_back(Attempt{SolverSpec(name).inheriting(request.solver), settings});
        if (direct || !attempt.solver.traits().needsSymmetry || plan.attempts.size() == 1)
            attempt.settings.maxIterations = std::min(settings.maxIterations, allowance);
        // Multigrid that is slow on a nonsymmetric matrix does not recover, and its iterations are dear.
        if (name.ends_with("+amg") && !attempt.solver.traits().needsSymmetry)
            attempt.settings.maxIterations = std::min<std::int64_t>(settings.maxIterations, 300);
        if (matrix.rows <= 5000 && attempt.solver.traits().cycles)
            attempt.solver.set("restart", std::max(*attempt.solver.number("restart"), 100.0));
    }
    // The one method that goes on when the others do not fit on the GPU.
    if (plan.device.isGpu() && problem.facts.diagonallyDominant)
        plan.attempts.push_back({SolverSpec("jacobi").inheriting(request.solver), settings});
    if (direct)
        plan.attempts.push_back({"sparse-lu", settings});
    else
        plan.attempts.back().settings.maxIterations = settings.maxIterations;
    plan.lastRemedy = "No fallback is left. Heed the findings, scale the equations, or try gmres with a long restart.";
    plan.why =
        fmt::format("Chose {}: {}.{}{}", choice.methods.front(), choice.why, plan.why.empty() ? "" : " ", plan.why);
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
    if (asked.traits().automatic)
        chooseAttempts(plan, problem, request);
    else
        plan.attempts = {{asked, request.settings}};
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

Attempt attemptOf(const Plan& plan, const Run& run) {
    const auto planned =
        std::ranges::find(plan.attempts, run.method, [](const Attempt& attempt) { return attempt.solver.name(); });
    return planned != plan.attempts.end() ? *planned : Attempt{run.solver, run.request.settings};
}

} // namespace residua
