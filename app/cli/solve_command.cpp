#include "app/cli/solve_command.hpp"

#include "app/cli/commands.hpp"
#include "app/cli/flags.hpp"
#include "app/cli/outputs.hpp"
#include "app/cli/solve_output.hpp"
#include "app/cli/solver_flags.hpp"
#include "app/cli/source.hpp"
#include "app/cli/terminal.hpp"
#include "app/session/view_settings.hpp"
#include "engine/report/command_text.hpp"
#include "engine/report/output_file.hpp"
#include "engine/report/solve_data.hpp"
#include "engine/run/race.hpp"
#include "engine/study/study_file.hpp"
#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/gpu_faults.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace residua::cli {
namespace {

struct SolveOptions {
    std::vector<std::string> methods;
    RunRequest shared;
    SolverSpec parameters; ///< those of the flags
    std::string systemPath;
    bool spectrum = false;
};

std::vector<Flag> solveFlags(SolveOptions& options) {
    using Text = const std::string&;
    SolveSettings& settings = options.shared.settings;
    std::vector<Flag> flags{
        {"-m,--method", "METHOD", "Repeat it for a race. Default: auto",
         [&](Text text) { options.methods.push_back(text); }},
        {"--tol", "T", "On the true |b - Ax| / |b|. Default: 1e-8",
         [&](Text text) { settings.tolerance = readNumber("--tol", text); }},
        {"--max-iterations", "N", "Default: 100000",
         [&](Text text) { settings.maxIterations = readCount("--max-iterations", text, 0, 1'000'000'000); }},
        {"--precision", "double|single|mixed", "Mixed refines in double around single. Default: double",
         [&](Text text) {
             settings.precision = static_cast<Precision>(
                 readChoice("--precision", text, {precisionNames.begin(), precisionNames.end()}));
         }},
        {"--true-residual", "", "Computes b - Ax after every iteration, for the history and the figure",
         [&](Text) { settings.traceTrueResidual = true; }},
        {"--force", "", "Runs GaBP even if its precisions foretell divergence", [&](Text) { settings.force = true; }},
        {"--no-direct", "", "Keeps auto from its last resort, sparse LU",
         [&](Text) { options.shared.allowDirect = false; }},
        {"--spectrum", "", "Estimates the extreme eigenvalues and the condition, before and after preconditioning",
         [&](Text) { options.spectrum = true; }},
        {"--system", "FILE.mtx", "Writes the matrix there, and the right-hand side to FILE_b.mtx",
         [&](Text text) { options.systemPath = text; }},
    };
    append(flags, parameterFlags(options.parameters));
    append(flags, treatmentFlags(settings.treatments));
    return flags;
}

constexpr const char* solveExamples =
    "\nExamples:\n  residua solve poisson3d:64\n"
    "  residua solve bracket.msh -m cg+amg -m qmrcgstab+ilu -m gabp -o race.png -o history.csv";

std::vector<RunRequest> requestsOf(const CommonOptions& common, const SolveOptions& options) {
    RunRequest request = options.shared;
    request.device = common.device;
    request.settings.gpuMemory = common.gpuMemory;
    std::vector<RunRequest> requests(std::max<std::size_t>(1, options.methods.size()), request);
    for (std::size_t k = 0; k < requests.size(); ++k) {
        if (!options.methods.empty())
            requests[k].solver = requests[k].spelling = options.methods[k];
        requests[k].solver = requests[k].solver.inheriting(options.parameters);
    }
    checkFlagsApply(options.parameters, requests);
    return requests;
}

/// A study's own requests, changed by the flags that were written.
std::vector<RunRequest> repeated(const CommonOptions& common, const std::vector<RunRequest>& saved) {
    std::vector<RunRequest> requests;
    SolverSpec parameters;
    applyGiven(common, parameterFlags(parameters));
    for (std::size_t k = 0; k < std::max<std::size_t>(1, saved.size()); ++k) {
        SolveOptions own{.shared = saved.empty() ? RunRequest() : saved[k]};
        applyGiven(common, solveFlags(own));
        RunRequest& request = requests.emplace_back(own.shared);
        request.solver = request.solver.inheriting(parameters, SolverSpec::Keep::theirs);
        if (common.gpuMemory)
            request.settings.gpuMemory = common.gpuMemory;
        if (wasGiven(common, "--device")) {
            request.device = common.device;
        } else if (request.device && request.device->isGpu() && request.device->gpu >= std::ssize(gpus())) {
            printMessage(fmt::format("{} ran on {}, which this machine lacks, so its device is chosen anew.",
                                     request.name(), request.device->name()));
            request.device.reset();
        }
    }
    checkFlagsApply(parameters, requests);
    return requests;
}

/// Enough for a timeline, and little enough to send: the window's budget would fill on the smallest problem.
std::size_t frameBudget(const Problem& problem, std::span<const RunRequest> requests) {
    constexpr std::size_t framesEach = 200, curveBytes = sizeof(double) + sizeof(TrueResidual);
    const std::size_t frameBytes = problem.system ? 2 * sizeof(double) * problem.system->rhs.size() : 0;
    std::size_t bytes = 0;
    for (const RunRequest& request : requests)
        bytes += framesEach * frameBytes + curveBytes * (request.settings.maxIterations + 1);
    return std::min(storedBudget, bytes);
}

ExitCode exitCodeOf(const Runs& runs) {
    ExitCode code = done;
    for (const auto& run : runs) {
        if (run->outcome.verdict == Verdict::failed) {
            printMessage(run->method + ": " + run->outcome.reason + " " + run->outcome.remedy);
            code = noResources;
        } else if (!isSuccess(run->outcome.verdict) && code == done) {
            code = notConverged;
        }
    }
    return code;
}

} // namespace

ExitCode solve(const CommonOptions& options, std::vector<RunRequest> requests, const std::string& systemPath,
               bool spectrum) {
    validateRequests(requests);
    const Outputs outputs(options, Subject::solve);
    const auto systemPaths = systemPath.empty() ? std::vector<std::string>() : systemFiles(systemPath);
    for (const std::string& path : systemPaths)
        checkWritable(path, filesRead(options.input, options.setup));

    Study study;
    const bool wasInterrupted = runWithProgress([&](TaskControl& control) {
        Source source = openSource(options, InputKind::matrix, outputs.needs(), control);
        study = std::move(source.study);
        study.view.selection = {};
        outputs.checkAgainst(study);
        for (const std::string& path : systemPaths)
            checkWritableFrom(study, path);
        if (!systemPath.empty() && study.problem->system) {
            const CancelScope scope(control, "Writing the system");
            exportSystem(*study.problem->system, systemPath);
        }
        if (requests.empty())
            requests = repeated(options, source.requests);
        study.runs.clear();
        study.runs =
            race(*study.problem, requests,
                 {.watched = outputs.needs().frames, .frameBudget = frameBudget(*study.problem, requests)}, control);
        addSpectra(study, spectrum, control);
    });
    const auto best = std::ranges::find(study.runs, bestRun(study.runs), &Runs::value_type::get);
    study.view.selection = {best != study.runs.end() ? static_cast<std::size_t>(best - study.runs.begin()) : 0};
    study.view.settings.erase(pageSetting.key);

    if (const auto why = gpuLoss())
        printMessage(*why);
    const ExitCode written =
        outputs.write(study, [&] { options.json ? printSolveJson(study) : printSolveText(study); });
    return wasInterrupted ? endInterrupted() : std::max(written, exitCodeOf(study.runs));
}

Command solveCommand(CommonOptions& options) {
    const auto own = std::make_shared<SolveOptions>();
    std::vector<Flag> flags = solveFlags(*own);
    append(flags, {jsonFlag(options), locateFlag(options)});
    append(flags, readingFlags(options));
    append(flags, outputFlags(options));
    append(flags, deviceFlags(options));
    append(flags, problemFlags(options.setup));
    return {"solve",
            "Solves a linear system; several methods make a race",
            true,
            flags,
            describeOutputs(Subject::solve) + describeSolvers() + solveExamples,
            [&options, own] {
                const bool repeats = own->methods.empty() && isStudyFile(options.input);
                return solve(options, repeats ? std::vector<RunRequest>() : requestsOf(options, *own), own->systemPath,
                             own->spectrum);
            }};
}

} // namespace residua::cli
