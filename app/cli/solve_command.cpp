#include "app/cli/solve_command.hpp"

#include "app/cli/commands.hpp"
#include "app/cli/figure_flags.hpp"
#include "app/cli/flags.hpp"
#include "app/cli/outputs.hpp"
#include "app/cli/petsc_backend.hpp"
#include "app/cli/solve_output.hpp"
#include "app/cli/solver_flags.hpp"
#include "app/cli/source.hpp"
#include "app/cli/terminal.hpp"
#include "app/session/view_settings.hpp"
#include "engine/base/text.hpp"
#include "engine/diagnose/findings.hpp"
#include "engine/petsc/petsc_runner.hpp"
#include "engine/problem/mesh_problem.hpp"
#include "engine/report/command_text.hpp"
#include "engine/report/output_file.hpp"
#include "engine/report/solve_data.hpp"
#include "engine/run/race.hpp"
#include "engine/study/imported_runs.hpp"
#include "engine/study/recording/recorded_solve.hpp"
#include "engine/study/study_file.hpp"
#include "engine/study/systems.hpp"
#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/executor.hpp"
#include "kernels/exec/gpu_choice.hpp"
#include "kernels/exec/gpu_faults.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <future>

namespace residua::cli {
namespace {

struct SolveOptions {
    std::vector<std::string> methods;
    RunRequest shared;
    SolverSpec parameters; ///< those of the flags
    std::string systemPath;
    bool spectrum = false;
    Analyses analyses = {};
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
        {"--no-direct", "", "Keeps auto from choosing a factorisation",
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
    "  residua solve bracket.msh -m cg+amg -m qmrcgstab+ilu -m gabp -o race.png -o history.csv\n"
    "  residua solve poisson2d:{32,64,128} -m cg -m cg+amg --style journal --view convergence@3,time-by-size -o "
    "two.pdf";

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
std::vector<RunRequest> repeated(const CommonOptions& common, std::vector<RunRequest> saved) {
    const auto isForeign = [](const RunRequest& request) { return request.solver.traits().foreign; };
    for (const RunRequest& request : saved)
        if (isForeign(request))
            printMessage(
                fmt::format("The run of {} is skipped: another program or version made it.", excerpt(request.name())));
    std::erase_if(saved, isForeign);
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
std::size_t frameBudget(const Problem& problem, std::span<const RunRequest> requests, std::size_t systems) {
    constexpr std::size_t framesEach = 200, curveBytes = sizeof(double) + sizeof(TrueResidual);
    const std::size_t frameBytes = problem.system ? 2 * sizeof(double) * problem.system->rhs.size() : 0;
    std::size_t bytes = 0;
    for (const RunRequest& request : requests)
        bytes += framesEach * frameBytes + curveBytes * (request.settings.maxIterations + 1);
    return std::min(storedBudget / systems, bytes);
}

/// How solve goes through the systems of a study.
struct SolvePlan {
    std::vector<RunRequest> requests; ///< empty to repeat each system's own
    std::vector<RunRequest> saved;    ///< for a system that has none
    bool watched = false, spectrum = false;
};

void solveEach(std::vector<StudySystem>& systems, const CommonOptions& options, const SolvePlan& plan,
               TaskControl& control) {
    std::vector<RunRequest> requests = plan.requests, lastSaved;
    const auto isAsBefore = [](const RunRequest& a, const RunRequest& b) {
        return isSameRequest(a, b) && a.spelling == b.spelling;
    };
    const auto wasCancelled = [](const auto& run) { return run->outcome.verdict == Verdict::cancelled; };
    const StudySystem* previous = nullptr;
    KeptSetups kept;
    for (StudySystem& system : systems) {
        if (isHistoryOnly(system))
            continue;
        const Problem& problem = *system.problem;
        const Runs recorded = recordedRuns(system);
        const Runs imported = importedRuns(system.runs);
        std::vector<RunRequest> saved = system.runs.size() == imported.size() ? plan.saved : savedRequests(system);
        if (plan.requests.empty() && (requests.empty() || !std::ranges::equal(saved, lastSaved, isAsBefore))) {
            requests = repeated(options, lastSaved = std::move(saved));
            kept.clear();
        }
        const bool sharesMatrix = previous != nullptr && previous->problem->system->matrix == problem.system->matrix;
        if (!sharesMatrix)
            kept.clear();
        system.runs = recorded;
        if (previous != nullptr && std::ranges::any_of(previous->runs, wasCancelled)) {
            std::ranges::copy(imported, std::back_inserter(system.runs));
            continue;
        }
        system.runs = race(problem, requests,
                           {.watched = plan.watched,
                            .frameBudget = frameBudget(problem, requests, systems.size()),
                            .earlier = recorded,
                            .kept = systems.size() > 1 ? &kept : nullptr,
                            .onPetsc = petsc::makeRunner},
                           control);
        std::ranges::copy(imported, std::back_inserter(system.runs));
        if (sharesMatrix)
            system.spectra = previous->spectra;
        else
            addSpectra(system, plan.spectrum, control);
        addModelSummary(system, control);
        previous = &system;
    }
    kept.clear();
    // A failure is worth a longer search for its cause.
    if (const Runs runs = withoutImported(systems.front().runs); std::ranges::none_of(
            runs, [&](const auto& run) { return isSuccess(run->outcome.verdict) || wasCancelled(run); }))
        systems.front().problem = examinedThoroughly(systems.front().problem, control);
}

/// Waking a GPU takes about as long as reading a large file does, so it is done meanwhile. Its faults are left for the
/// runs to meet.
std::future<void> wakeLikelyGpu(const CommonOptions& options, const std::vector<RunRequest>& requests) {
    constexpr std::uintmax_t largeFile = 64 << 20;
    std::error_code unknown;
    const bool isLarge = std::filesystem::file_size(options.input, unknown) > largeFile && !unknown;
    const auto mayTakeGpu = [](const RunRequest& request) { return !request.solver.isSerial() && !request.petsc; };
    if (!(options.device ? options.device->isGpu() : isLarge) || std::ranges::none_of(requests, mayTakeGpu))
        return {};
    return std::async(std::launch::async, [asked = options.device] {
        if (const std::optional<Device> device = asked ? asked : bestGpu())
            Executor(*device).synchronise();
    });
}

/// That of the worst run.
ExitCode exitCodeOf(const Study& study) {
    ExitCode code = done;
    for (const StudySystem* system : systemsOf(study)) {
        for (const auto& run : std::span(system->runs).subspan(system->recorded ? 1 : 0)) {
            if (run->outcome.verdict == Verdict::failed) {
                printMessage(run->method + ": " + run->outcome.reason + " " + run->outcome.remedy);
                code = noResources;
            } else if (!isSuccess(run->outcome.verdict) && !isImported(*run) && code == done) {
                code = notConverged;
            }
        }
    }
    return code;
}

} // namespace

ExitCode solve(const CommonOptions& options, const std::vector<RunRequest>& requests, const std::string& systemPath,
               bool spectrum, const Analyses& analyses) {
    [[maybe_unused]] const std::future<void> waking = wakeLikelyGpu(options, requests);
    validateRequests(requests);
    const Outputs outputs(options, Subject::solve);
    const auto systemPaths = systemPath.empty() ? std::vector<std::string>() : systemFiles(systemPath);
    for (const std::string& path : systemPaths)
        checkWritable(path, filesRead(options.input, options.setup));

    Study study;
    ExitCode analysed = done;
    const bool wasInterrupted = runWithProgress([&](TaskControl& control) {
        Source source = openSource(options, InputKind::matrix, outputs.needs(), control);
        study = std::move(source.study);
        for (const StudySystem* system : systemsOf(study)) {
            if (isHistoryOnly(*system))
                continue;
            requireMatrix(*system->problem);
            fem::requireSolvableStep(*system->problem);
        }
        if (systemCount(study) > 1 && !requests.empty() && requests[0].petsc &&
            !requests[0].petsc->solutionFile.empty())
            throw InputError("--solution takes the answer to one system, and there are several. Use -o x.mtx.");
        outputs.checkAgainst(study);
        checkAnalyses(analyses, study, requests.empty() ? source.requests : requests);
        addCurves(options, study, requests.empty() ? std::nullopt : std::optional(requests[0].settings.tolerance),
                  control);
        for (const std::string& path : systemPaths)
            checkWritableFrom(study, path);
        if (!systemPath.empty() && study.problem->system) {
            const CancelScope scope(control, "Writing the system");
            exportSystem(study, systemPath);
        }
        const std::size_t selected = study.recorded ? selectedSystem(study) : 0;
        std::vector<StudySystem> systems = takeSystems(study);
        solveEach(systems, options, {requests, source.requests, outputs.needs().frames, spectrum}, control);
        setSystems(study, std::move(systems), selected);
        analysed = addAnalyses(analyses, study, control);
    });
    study.view.selection = {leadingRun(study.runs)};
    study.view.settings.erase(pageSetting.key);

    printPetscOutput(study);
    if (const auto why = gpuLoss())
        printMessage(*why);
    const ExitCode written =
        outputs.write(study, [&] { options.json ? printSolveJson(study) : printSolveText(study); });
    return wasInterrupted ? endInterrupted() : std::max({written, analysed, exitCodeOf(study)});
}

Command solveCommand(CommonOptions& options) {
    const auto own = std::make_shared<SolveOptions>();
    std::vector<Flag> flags = solveFlags(*own);
    append(flags, analysisFlags(own->analyses));
    append(flags, {curveFlag(options), jsonFlag(options), locateFlag(options)});
    append(flags, readingFlags(options));
    append(flags, outputFlags(options));
    append(flags, deviceFlags(options));
    const auto backend = std::make_shared<PetscBackend>(options);
    append(flags, backend->flags());
    append(flags, problemFlags(options.setup));
    return {"solve",
            "Solves a linear system; several methods make a race, and several inputs a comparison",
            true,
            flags,
            describeOutputs(Subject::solve) + describeSolvers() + solveExamples,
            [&options, own, backend] {
                if (backend->isChosen())
                    return backend->run(requestsOf(options, *own), own->systemPath, own->spectrum);
                const bool repeats = own->methods.empty() && isStudyFile(options.input);
                return solve(options, repeats ? std::vector<RunRequest>() : requestsOf(options, *own), own->systemPath,
                             own->spectrum, own->analyses);
            },
            {},
            nullptr,
            true};
}

} // namespace residua::cli
