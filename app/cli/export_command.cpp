#include "app/cli/commands.hpp"
#include "app/cli/flags.hpp"
#include "app/cli/outputs.hpp"
#include "app/cli/source.hpp"
#include "app/cli/terminal.hpp"
#include "engine/study/study_file.hpp"

#include <fmt/format.h>

#include <filesystem>

namespace residua::cli {
namespace {

/// In place of the study's own selection.
struct Choice {
    std::optional<std::int64_t> run, iteration;
};

void choose(Study& study, const Choice& choice) {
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
    append(flags, {{"--run", "N", "The run whose fields or solution are written, from 1. Default: the study's choice",
                    [choice](const std::string& text) { choice->run = readCount("--run", text, 1, most); }},
                   {"--iteration", "N", "The iteration that is shown. Default: the study's choice, or the last",
                    [choice](const std::string& text) { choice->iteration = readCount("--iteration", text, 0, most); }},
                   locateFlag(options),
                   outsideFilesFlag(options)});
    return {"export",
            "Writes figures, data and reports from a saved study, without solving again",
            true,
            flags,
            describeOutputs(std::nullopt) +
                "Examples:\n  residua export race.residua -o race.html --report race.pdf\n"
                "  residua export race.residua --view convergence --size column -o curves.pdf",
            [&options, choice] { return exportFiles(options, *choice); }};
}

} // namespace residua::cli
