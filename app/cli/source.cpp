#include "app/cli/source.hpp"

#include "app/cli/flags.hpp"
#include "app/cli/terminal.hpp"
#include "engine/report/comparison.hpp"
#include "engine/study/imported_runs.hpp"
#include "engine/study/portable_names.hpp"
#include "engine/study/study_file.hpp"
#include "engine/study/systems.hpp"

#include <algorithm>

namespace residua::cli {
namespace {

Source openSaved(const CommonOptions& options, bool layOutMatrix, TaskControl& control) {
    if (options.load != LoadOptions{.allowsOutsideFiles = options.load.allowsOutsideFiles})
        throw InputError(options.input, "--as does not apply to a study, which knows how its input is read; nor do "
                                        "--columns, --header, --comments and --encoding");
    OpenedStudy opened;
    try {
        opened = readStudy(options.input, {options.located, layOutMatrix}, control);
    } catch (const LostInput& lost) {
        throw InputError(std::string(lost.what()) + ". Say where it is now with --locate FILE.");
    }
    if (!opened.loss.empty())
        printMessage(opened.loss);
    Source source{std::move(opened.study)};
    Study& study = source.study;
    for (const StudySystem* system : systemsOf(study))
        if (source.requests.empty() || (system == &study && !study.runs.empty()))
            source.requests = savedRequests(*system);
    if (study.decomposition)
        for (const ComponentRun& run : study.decomposition->runs)
            source.algorithms.push_back(run.algorithm);

    if (options.load.allowsOutsideFiles)
        allowOutsideFiles(study);
    ProblemSetup setup = study.problem->setup;
    applyGiven(options, problemFlags(setup));
    setup = withSavedNames(study, setup, control);
    if (forgetChangedFiles(study, options.setup, control) || setup != study.problem->setup)
        study = withSetup(study, setup, control);
    return source;
}

Study openInput(const CommonOptions& options, InputKind preferred, ExportInfo::Needs needs, TaskControl& control) {
    if (auto distributed = options.openDistributed ? options.openDistributed() : std::nullopt)
        return *std::move(distributed);
    Origin origin{options.load};
    origin.load.preferred = preferred;
    Study study = studyOf(options.input, origin, control);
    if (preferred == InputKind::graph && !study.problem->input->mesh && options.setup == ProblemSetup{})
        return study;
    ProblemSetup setup = options.setup;
    setup.layOutMatrix = needs.places;
    return withSetup(study, setup, control);
}

} // namespace

Flag locateFlag(CommonOptions& options) {
    return {"--locate", "FILE|FOLDER", "Where a file that a study links to is now; repeatable",
            [&options](const std::string& text) { options.located.push_back(text); }};
}

void applyGiven(const CommonOptions& options, const std::vector<Flag>& flags) {
    for (const auto& [names, text] : options.given)
        if (const auto flag = std::ranges::find(flags, names, &Flag::names); flag != flags.end())
            flag->take(text);
}

bool wasGiven(const CommonOptions& options, std::string_view names) {
    return std::ranges::any_of(options.given, [&](const auto& flag) { return flag.first == names; });
}

std::vector<RunRequest> savedRequests(const StudySystem& system) {
    std::vector<RunRequest> requests;
    requests.reserve(system.runs.size());
    for (const auto& run : withoutImported(system.runs))
        requests.push_back(run->request);
    return requests;
}

void requireMatrix(const Problem& problem) {
    if (problem.lacksMatrix && !problem.thinning)
        throw InputError(problem.input->source, "the study lacks this problem's matrix");
}

Source openSource(const CommonOptions& options, InputKind preferred, ExportInfo::Needs needs, TaskControl& control) {
    Source source = isStudyFile(options.input) ? openSaved(options, needs.places, control)
                                               : Source{openInput(options, preferred, needs, control)};
    for (const std::string& input : options.furtherInputs) {
        CommonOptions further = options;
        further.input = input;
        further.furtherInputs.clear();
        addProblems(source.study, openSource(further, preferred, needs, control).study);
    }
    source.study.notes = options.notes.value_or(source.study.notes);
    return source;
}

} // namespace residua::cli
