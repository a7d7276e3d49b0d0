#include "app/cli/petsc_backend.hpp"

#include "app/cli/flags.hpp"
#include "app/cli/outputs.hpp"
#include "app/cli/solve_command.hpp"
#include "app/cli/source.hpp"
#include "app/cli/terminal.hpp"
#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/petsc/batch.hpp"
#include "engine/petsc/installation.hpp"
#include "engine/petsc/option_search.hpp"
#include "engine/petsc/settings.hpp"
#include "engine/problem/mesh_problem.hpp"
#include "engine/report/command_text.hpp"
#include "engine/report/matrix_summary.hpp"
#include "engine/report/output_file.hpp"
#include "engine/run/parallel_figures.hpp"
#include "engine/run/race.hpp"
#include "engine/study/origin.hpp"
#include "engine/study/recording/recorded_solve.hpp"
#include "engine/study/systems.hpp"

#include <fmt/ranges.h>

#include <ranges>
#include <thread>

namespace residua::cli {
namespace {

/// The study's selected system is the one to work on.
Study openOneSystem(const CommonOptions& options, ExportInfo::Needs needs, TaskControl& control) {
    Study study = openSource(options, InputKind::matrix, needs, control).study;
    if (!study.problem->system)
        throw InputError(options.input, "this is a graph, which has no system to solve");
    requireMatrix(*study.problem);
    fem::requireSolvableStep(*study.problem);
    if (systemCount(study) > 1)
        printMessage(fmt::format("Of its {} systems, this is {}.", systemCount(study),
                                 systemTitle(study, selectedSystem(study))));
    return study;
}

void printRankingJson(const Study& study, const petsc::Ranking& ranking) {
    Json trials = Json::array();
    for (const petsc::Trial& trial : ranking)
        trials.push_back({{"method", trial.run->method},
                          {"options", validUtf8(trial.line)},
                          {"advice", trial.advice},
                          {"verdict", verdictName(trial.run->outcome.verdict)},
                          {"reason", trial.run->outcome.reason},
                          {"iterations", trial.run->iterations},
                          {"residual", trial.run->residual},
                          {"error_estimate", trial.run->errorEstimate},
                          {"seconds", trial.seconds()}});
    printJson({{"unknowns", unknownCount(*study.problem)},
               {"findings", toJson(study.problem->findings)},
               {"best", !ranking.empty() && ranking.front().isRight() ? trials.front() : Json()},
               {"trials", trials}});
}

void printRankingText(const Study& study, const petsc::Ranking& ranking) {
    fmt::print("{}: {}\n", study.problem->input->name, counted(unknownCount(*study.problem), "unknown"));
    std::vector<std::vector<std::string>> rows{{"method", "verdict", "iterations", "time", ""}};
    for (const petsc::Trial& trial : ranking)
        rows.push_back({trial.run->method, std::string(verdictName(trial.run->outcome.verdict)),
                        std::to_string(trial.run->iterations), formatSeconds(trial.seconds()),
                        trial.isRight() ? "" : trial.run->outcome.reason});
    printTable(rows, "llrrl");
    if (ranking.empty() || !ranking.front().isRight())
        fmt::print("None gave a right answer. Allow more time with --time-budget, or see: residua info\n");
    else
        fmt::print("The fastest to a right answer:\n  {}\n{}{}", ranking.front().line, trim(ranking.front().advice),
                   ranking.front().advice.empty() ? "" : "\n");
}

/// The counterparts of our sweeps have a monitor only so that PETSc looks at the residual.
bool hasUnaskedMonitor(const Run& run) {
    return run.request.petsc && run.request.petsc->options.empty() &&
           run.parallel->options.find("-ksp_monitor") != std::string::npos;
}

} // namespace

std::vector<Flag> PetscBackend::flags() {
    using Text = const std::string&;
    return {
        {"--backend", "residua|petsc", "Runs the methods in PETSc, over MPI. Default: residua",
         [this](Text text) { isChosen_ = readChoice("--backend", text, {"residua", "petsc"}) == 1; }},
        {"--ranks", "N", "For PETSc. Default: 1, or as many as the launcher starts",
         [this](Text text) { ranks_ = static_cast<int>(readCount("--ranks", text, 1, 1 << 24)); }},
        {"--launcher", "COMMAND", "Starts the ranks, as \"srun -N 4\" does. Default: PETSc's own mpiexec",
         [this](Text text) { launcher_ = trim(text); }},
        {"--petsc", "OPTIONS",
         fmt::format("PETSc's options, which may begin with {}; repeat it for a race",
                     fmt::join(petsc::presets() | std::views::transform(&petsc::Preset::name), ", ")),
         [this](Text text) { typed_.push_back(text); }},
        {"--distributed", "yes|no", "Whether only the ranks hold the system. Default: above 2 million unknowns",
         [this](Text text) {
             distribution_ = readChoice("--distributed", text, {"yes", "no"}) == 0 ? petsc::Distribution::always
                                                                                   : petsc::Distribution::never;
         }},
        {"--solution", "FILE", "The ranks write x there, as a PETSc binary vector",
         [this](Text text) { solution_ = text; }},
        {"--batch", "FOLDER", "Writes a script for a cluster there, with its inputs, and solves nothing",
         [this](Text text) { batch_ = text; }},
        {"--find-options", "", "Tries options in PETSc, and gives those that reach a right answer first",
         [this](Text) { searches_ = true; }},
        {"--time-budget", "SECONDS", fmt::format("For --find-options. Default: {}", petsc::usualSearchSeconds),
         [this](Text text) {
             seconds_ = readNumber("--time-budget", text);
             if (!(*seconds_ > 0))
                 throw InputError("--time-budget", "it must be above 0");
         }},
    };
}

bool PetscBackend::isChosen() const {
    if (seconds_ && !searches_)
        throw InputError("--time-budget needs --find-options.");
    if (isChosen_ || (searches_ && !wasGiven(options_, "--backend")))
        return true;
    for (const char* flag :
         {"--ranks", "--launcher", "--petsc", "--distributed", "--solution", "--batch", "--find-options"})
        if (wasGiven(options_, flag))
            throw InputError(fmt::format("{} needs --backend petsc.", flag));
    return false;
}

/// Without -m, each --petsc is a run. With it, they are added to each method's own options.
std::vector<RunRequest> PetscBackend::placed(std::vector<RunRequest> requests) const {
    PetscRequest petsc{
        .ranks = ranks_.value_or(launcher_.empty() ? 1 : 0), .launcher = launcher_, .solutionFile = solution_};
    if (typed_.empty() || wasGiven(options_, "-m,--method")) {
        if (std::ranges::any_of(typed_, [](const std::string& text) { return !trim(text).starts_with('-'); }))
            throw InputError("Beside -m, --petsc takes only PETSc's own options, which begin with a dash.");
        petsc.options = fmt::to_string(fmt::join(typed_, " "));
        for (RunRequest& request : requests)
            request.petsc = petsc;
        return requests;
    }
    std::vector<RunRequest> typed;
    typed.reserve(typed_.size());
    for (const std::string& options : typed_)
        typed.push_back(petsc::typedRequest(requests.front(), petsc, options));
    return typed;
}

ExitCode PetscBackend::run(std::vector<RunRequest> requests, const std::string& systemPath, bool spectrum) {
    const auto refuse = [&](bool applies, std::string_view beside, std::initializer_list<const char*> flags) {
        for (const auto& [names, text] : options_.given)
            for (const char* flag : flags)
                if (applies && names.ends_with(flag))
                    throw InputError(fmt::format("{} does not go with {}.", flag, beside));
    };
    refuse(true, "--backend petsc",
           {"--device", "--gpu-memory", "--true-residual", "--sweep", "--speed", "--every-kernel", "--benchmark"});
    refuse(searches_, "--find-options", {"--method", "--petsc", "--batch", "--solution", "--system", "--spectrum"});
    refuse(!batch_.empty(), "--batch", {"--output", "--report", "--system", "--spectrum"});
    for (const std::string& text : typed_)
        petsc::wordsOf(text); // which refuses an open quote
    petsc::wordsOf(launcher_);
    requests = placed(std::move(requests));
    validateRequests(requests);
    if (!solution_.empty() && requests.size() > 1)
        throw InputError("--solution takes the answer of one run, and this is a race.");
    if (!solution_.empty() && batch_.empty())
        checkWritable(solution_, filesRead(options_.input, options_.setup));
    const auto distribution = systemPath.empty() ? distribution_ : petsc::Distribution::never;
    options_.openDistributed = [this, distribution] {
        return petsc::distributedStudy(options_.input, options_.load, options_.setup, distribution);
    };
    if (!batch_.empty())
        return writeBatch(requests);
    try {
        runWithProgress(petsc::prepareDriver); // now, and not after a long reading
    } catch (const petsc::Unavailable& lack) {
        printMessage(fmt::format("{} {}", lack.what(), petsc::howToInstall));
        return noResources;
    }
    return searches_ ? findOptions(requests.front()) : solve(options_, requests, systemPath, spectrum);
}

ExitCode PetscBackend::writeBatch(const std::vector<RunRequest>& requests) const {
    runWithProgress([&](TaskControl& control) {
        petsc::writeBatch(openOneSystem(options_, {}, control), requests, batch_, control);
    });
    if (options_.json)
        printJson({{"batch", validUtf8(batch_)}, {"script", batchScriptName}});
    else
        fmt::print("Wrote {0}. Submit {1} from there, and then open the results with: residua {0}\n", shellWord(batch_),
                   batchScriptName);
    return done;
}

ExitCode PetscBackend::findOptions(const RunRequest& common) const {
    const Outputs outputs(options_, Subject::solve);
    Study study;
    petsc::Ranking ranking;
    const bool wasInterrupted = runWithProgress([&](TaskControl& control) {
        study = openOneSystem(options_, outputs.needs(), control);
        outputs.checkAgainst(study);
        petsc::SearchRequest request = petsc::searchFor(study, common, wasGiven(options_, "--tol"));
        request.seconds = seconds_.value_or(request.seconds);
        ranking = petsc::findOptions(*study.problem, request, control);
    });
    study.runs = recordedRuns(study);
    study.view.selection = {ranking.empty() ? 0 : study.runs.size()};
    std::ranges::transform(ranking, std::back_inserter(study.runs), &petsc::Trial::run);
    const ExitCode written = outputs.write(
        study, [&] { options_.json ? printRankingJson(study, ranking) : printRankingText(study, ranking); });
    const auto hasFailed = [](const petsc::Trial& trial) { return trial.run->outcome.verdict == Verdict::failed; };
    if (wasInterrupted)
        return endInterrupted();
    if (!ranking.empty() && std::ranges::all_of(ranking, hasFailed)) {
        printMessage(ranking.front().run->outcome.reason + " " + ranking.front().run->outcome.remedy);
        return noResources;
    }
    return std::max(written, !ranking.empty() && ranking.front().isRight() ? done : notConverged);
}

Json petscJson(const Run& run) {
    const ParallelFigures& figures = *run.parallel;
    Json ranks = Json::array(), rows = Json::array();
    for (std::size_t rank = 0; rank + 1 < figures.rankStarts.size(); ++rank) {
        const bool hasEnded = rank < figures.rankResiduals.size();
        ranks.push_back({{"rows", figures.rankStarts[rank + 1] - figures.rankStarts[rank]},
                         {"residual", hasEnded ? Json(figures.rankResiduals[rank]) : Json()},
                         {"peak_bytes", hasEnded ? Json(figures.rankPeakBytes[rank]) : Json()}});
    }
    for (std::size_t k = 0; k < figures.worstRows.size(); ++k)
        rows.push_back({{"row", figures.worstRows[k]}, {"residual", figures.worstResiduals[k]}});
    return {{"options", validUtf8(figures.options)},
            {"version", figures.version},
            {"reason", run.producer.reason},
            {"norm", run.producer.norm.empty() ? "unpreconditioned" : run.producer.norm},
            {"ranks", ranks},
            {"worst_rows", rows}};
}

void printPetscOutput(const Study& study) {
    for (const StudySystem* system : systemsOf(study))
        for (const auto& run : system->runs)
            if (run->parallel && !hasUnaskedMonitor(*run))
                std::fputs(run->parallel->output.c_str(), stderr);
}

ExitCode installPetsc() {
    Program installer(petsc::installCommand(), usersEnvironment());
    while (!installer.poll())
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    if (installer.poll() != 0) {
        printMessage("PETSc could not be installed.");
        return noResources;
    }
    runWithProgress(petsc::prepareDriver);
    fmt::print("PETSc is ready: solve --backend petsc uses {}.\n", petsc::findPetsc().string());
    return done;
}

} // namespace residua::cli
