#include "app/cli/commands.hpp"
#include "app/cli/figure_flags.hpp"
#include "app/cli/flags.hpp"
#include "app/cli/outputs.hpp"
#include "app/cli/source.hpp"
#include "app/cli/terminal.hpp"
#include "engine/report/solve_data.hpp"
#include "engine/study/study_file.hpp"
#include "engine/study/systems.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

namespace residua::cli {
namespace {

/// In place of the study's own selection.
struct Choice {
    std::optional<std::int64_t> system, run, iteration;
};

void choose(Study& study, const Choice& choice) {
    if (choice.system > static_cast<std::int64_t>(systemCount(study)))
        throw InputError("--solve",
                         fmt::format("the study has no system {}, only {}", *choice.system, systemCount(study)));
    if (choice.system && std::cmp_not_equal(*choice.system - 1, selectedSystem(study))) {
        selectSystem(study, *choice.system - 1);
        study.view.selection.run = leadingRun(study.runs);
    }
    if (choice.run > std::ssize(study.runs))
        throw InputError("--run", fmt::format("the study has no run {}, only {}", *choice.run, study.runs.size()));
    if (choice.run)
        study.view.selection.run = *choice.run - 1;
    if (choice.iteration)
        study.view.selection.iteration = choice.iteration;
}

ExitCode exportFiles(const CommonOptions& options, const Choice& choice) {
    if (!isStudyFile(options.input))
        throw InputError(options.input, std::filesystem::exists(options.input)
                                            ? "this is not a study; solve and scc make one with -o FILE.residua"
                                            : "no such file");
    const Outputs outputs(options, std::nullopt);
    Study study;
    // Read first, so that a study's faults are told whatever else is missing.
    if (runWithProgress([&](TaskControl& control) {
            study = openSource(options, InputKind::matrix, outputs.needs(), control).study;
            choose(study, {choice.system, {}, {}});
            addCurves(options, study, std::nullopt, control);
        }))
        throw Cancelled();
    if (options.outputs.empty() && options.reports.empty())
        throw InputError("Say what to write with -o FILE or --report FILE.pdf.");
    choose(study, choice);
    outputs.checkAgainst(study);
    return outputs.write(study);
}

} // namespace

Command exportCommand(CommonOptions& options) {
    constexpr std::int64_t most = 1'000'000'000;
    const auto choice = std::make_shared<Choice>();
    std::vector<Flag> flags = outputFlags(options);
    append(flags, {{"--solve", "N", "The one system that is written, from 1. Default: all where a file can hold them",
                    [choice](const std::string& text) { choice->system = readCount("--solve", text, 1, most); }},
                   {"--run", "N", "The run whose fields or solution are written, from 1. Default: the study's choice",
                    [choice](const std::string& text) { choice->run = readCount("--run", text, 1, most); }},
                   {"--iteration", "N", "The iteration that is shown. Default: the study's choice, or the last",
                    [choice](const std::string& text) { choice->iteration = readCount("--iteration", text, 0, most); }},
                   curveFlag(options),
                   locateFlag(options),
                   outsideFilesFlag(options)});
    return {
        "export",
        "Writes figures, data and reports from a saved study, without solving again",
        true,
        flags,
        describeOutputs(std::nullopt) +
            "Examples:\n  residua export race.residua -o race.html --report race.pdf\n"
            "  residua export race.residua --view convergence --size column -o curves.pdf\n"
            "  residua export race.residua --style journal --view convergence,field --set a.y-range=1e-10:1 -o two.pdf",
        [&options, choice] { return exportFiles(options, *choice); }};
}

} // namespace residua::cli
