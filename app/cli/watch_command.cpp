#include "app/cli/watch_command.hpp"

#include "app/cli/commands.hpp"
#include "app/cli/flags.hpp"
#include "app/cli/terminal.hpp"
#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/study/recording/recorded_solve.hpp"
#include "engine/study/systems.hpp"
#include "engine/watch/watch.hpp"

#if RESIDUA_GUI
#include "app/window/open_window.hpp"
#endif

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <csignal>

namespace residua::cli {
namespace {

struct WatchOptions {
    WatchRequest request;
    bool wantsWindow = true;
};

void printWatched(const Watch& watch) {
    const WatchResult& result = watch.result().get();
    std::signal(SIGPIPE, SIG_IGN);
    dup2(STDERR_FILENO, STDOUT_FILENO); // standard output is the program's alone
    if (result.study.problem) {
        printRecorded(result.study);
        if (hasFailed(result.study))
            printFindings(result.study.problem->findings);
        std::fflush(stdout);
    }
    printMessage(result.trouble.empty() ? "Wrote " + watch.studyPath() : result.trouble);
}

ExitCode watchProgram(WatchOptions options) {
    WatchRequest& request = options.request;
    if (request.command.empty())
        throw InputError("Name the program after two dashes, as in: residua watch -- python cavity.py");
    makeWorkersYield();
#if RESIDUA_GUI
    request.setup.layOutMatrix = options.wantsWindow && hasDisplay();
#endif
    Watch watch(request);
    if (!request.setup.layOutMatrix) {
        watch.start();
    } else {
#if RESIDUA_GUI
        openWindow({.watch = &watch});
#endif
        if (watch.result().wait_for(std::chrono::seconds(0)) != std::future_status::ready)
            printMessage("The program goes on, and its study will be written when it ends.");
    }
    printWatched(watch);
    return static_cast<ExitCode>(watch.result().get().exitCode);
}

} // namespace

void printRecorded(const Study& study) {
    constexpr std::size_t mostRows = 12;
    const std::vector<const StudySystem*> systems = systemsOf(study);
    std::vector<std::vector<std::string>> rows{
        {"", "method", "unknowns", "iterations", "its reason", "our verdict", "residual", ""}};
    std::int64_t iterations = 0, failed = 0, disputed = 0, unchecked = 0, cutOff = 0;
    for (const StudySystem* system : systems) {
        if (!system->recorded)
            continue;
        const Run& run = *system->runs.front();
        iterations += run.iterations;
        failed += hasFailed(*system) ? 1 : 0;
        disputed += system->recorded->isDisputed ? 1 : 0;
        unchecked += run.outcome.verdict == Verdict::notChecked ? 1 : 0;
        cutOff += run.outcome.verdict == Verdict::cancelled ? 1 : 0;
        const bool matters = systems.size() <= mostRows || !isHistoryOnly(*system) || hasFailed(*system);
        if (matters && (rows.size() <= mostRows || system == systems.back()))
            rows.push_back(
                {system->name, run.method, std::to_string(system->recorded->unknowns), std::to_string(run.iterations),
                 run.producer.reason,
                 std::string(verdictName(run.outcome.verdict)) + (system->recorded->isDisputed ? " (!)" : ""),
                 std::isnan(run.residual) ? "-" : fmt::format("{:.2e}", run.residual),
                 isHistoryOnly(*system) ? "" : "kept"});
    }
    fmt::print("{}: {}, {}; {} failed{}{}{}.\n", study.problem->input->name, counted(std::ssize(systems), "solve"),
               counted(iterations, "iteration"), failed > 0 ? std::to_string(failed) : "none",
               disputed > 0 ? fmt::format(", of which the program called {} converged (!)", disputed) : "",
               unchecked > 0 ? fmt::format("; {} could not be checked", unchecked) : "",
               cutOff > 0 ? fmt::format("; {} did not end", cutOff) : "");
    printTable(rows, "llrrllrl");
    const auto worst =
        hasFailed(study) ? std::ranges::find(systems, &study) : std::ranges::find_if(systems, [&](const auto* each) {
            return failed > 0 ? hasFailed(*each)
                              : each->recorded && each->runs.front()->outcome.verdict == Verdict::notChecked;
        });
    if (worst != systems.end())
        fmt::print("{}: {} {}\n", (*worst)->name, (*worst)->runs.front()->outcome.reason,
                   (*worst)->runs.front()->outcome.remedy);
}

Command watchCommand(CommonOptions& /*options*/) {
    using Text = const std::string&;
    const auto own = std::make_shared<WatchOptions>();
    WatchRequest& request = own->request;
    std::vector<Flag> flags{
        {"-o,--output", "STUDY", "The study to write. Default: a free name after the program's",
         [&request](Text text) { request.study = text; }},
        {"--frames", "N", "Takes a frame every N iterations. Default: at 1, 2, 4, 8, ...",
         [&request](Text text) { request.frameStride = readCount("--frames", text, 1, 1'000'000'000); }},
        {"--budget", "SIZE", "Of disk, for the systems and frames that are kept. Default: 2 GB",
         [&request](Text text) { request.budget = readSize("--budget", text); }},
        {"--matrix-free", "", "Lets the recorder call the program's own operators, for their true residuals",
         [&request](Text) { request.appliesShells = true; }},
        {"--no-window", "", "Only writes the study, as with no display",
         [own = own.get()](Text) { own->wantsWindow = false; }}};
    for (const Flag& flag : problemFlags(request.setup))
        if (isOneOf(flag.names, "--mesh --node-order --node-index --coordinates --fields --modes --block-size"))
            flags.push_back(flag);
    return {.name = "watch",
            .summary = "Runs a PETSc program unchanged, and shows its solves",
            .takesInput = false,
            .flags = flags,
            .footer = "The exit code is the program's.\n\nExamples:\n  residua watch -- mpiexec -n 4 python cavity.py\n"
                      "  residua watch -o heat.residua --mesh part.msh -- ./heat -ksp_type cg",
            .run = [own] { return watchProgram(*own); },
            .program = &request.command};
}

} // namespace residua::cli
