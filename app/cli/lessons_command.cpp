#include "app/cli/commands.hpp"
#include "app/cli/flags.hpp"
#include "app/cli/json.hpp"
#include "app/cli/source.hpp"
#include "app/cli/terminal.hpp"
#include "engine/base/text.hpp"
#include "engine/lessons/lesson_file.hpp"
#include "engine/report/output_file.hpp"
#include "engine/study/study_file.hpp"

#if RESIDUA_GUI
#include "app/lessons/handout.hpp"
#include "app/window/open_window.hpp"
#endif

namespace residua::cli {
namespace {

void list(const std::vector<Lesson>& lessons, bool json) {
    Json entries = Json::array();
    std::vector<std::vector<std::string>> rows;
    for (const Lesson& lesson : lessons) {
        entries.push_back({{"name", lesson.name},
                           {"title", lesson.title},
                           {"summary", lesson.summary},
                           {"steps", lesson.steps.size()}});
        rows.push_back({lesson.name, lesson.title});
    }
    json ? printJson({{"lessons", entries}}) : printTable(rows, "ll");
}

/// A saved study that has a lesson, or the study that a copy of any other lesson is saved in.
Study studyNamed(const CommonOptions& options, TaskControl& control) {
    if (isStudyFile(options.input)) {
        const Study study = openSource(options, InputKind::matrix, {.places = true}, control).study;
        if (!study.lesson)
            throw InputError(options.input, "this study has no lesson. The window's Lessons menu adds steps to it");
        return study;
    }
    const auto lesson = std::make_shared<const Lesson>(lessonNamed(options.input));
    Study study = withSetup(studyOf(lesson->problem, {}, control), {}, control);
    study.lesson = lesson;
    return study;
}

bool isHandout(const std::string& path) {
    return lowercase(path).ends_with(".pdf");
}

void checkOutput(const Study& study, const std::string& path) {
    if (!isHandout(path) && !lowercase(path).ends_with(studyExtension))
        throw InputError(path, "a lesson is written as a handout (.pdf) or as a study to edit (.residua)");
    if (isHandout(path) && RESIDUA_GUI == 0)
        throw InputError(path, "this build has no window, and draws no handouts");
    checkWritableFrom(study, path);
}

void write(const Study& study, const std::string& path, [[maybe_unused]] bool hidesAnswers) {
    Interruptible control;
#if RESIDUA_GUI
    if (isHandout(path)) {
        writeHandout(*study.lesson, study, hidesAnswers ? Answers::hidden : Answers::shown, path, control);
        return;
    }
#endif
    exportStudy(study, Subject::solve, path, {}, control);
}

/// The window reads the study itself. With none to open, a faulty input is the likelier fault, and is named first.
ExitCode openInWindow(const CommonOptions& options) {
    const bool isStudy = isStudyFile(options.input);
    if (!isStudy)
        lessonNamed(options.input);
#if RESIDUA_GUI
    if (hasDisplay())
        return static_cast<ExitCode>(openWindow({.input = isStudy ? options.input : "",
                                                 .located = options.located,
                                                 .lesson = isStudy ? "" : options.input}));
#endif
    if (isStudy)
        studyNamed(options, TaskControl::none());
    if (!RESIDUA_GUI)
        throw InputError("This build has no window to open the lesson in.");
    throw DeviceError("There is no display to open the lesson on. With -o handout.pdf it needs none.");
}

ExitCode run(const CommonOptions& options, bool hidesAnswers) {
    if (hidesAnswers && (options.outputs.empty() || !std::ranges::all_of(options.outputs, isHandout)))
        throw InputError("--no-answers is for handouts, as in -o handout.pdf. A copy keeps its answers.");
    if (options.input.empty()) {
        if (!options.outputs.empty())
            throw InputError("Name the lesson to write; residua lessons lists them.");
        list(builtInLessons(), options.json);
        return done;
    }
    if (options.outputs.empty() && !options.json)
        return openInWindow(options);
    Study study;
    if (runWithProgress([&](TaskControl& control) { study = studyNamed(options, control); }))
        throw Cancelled();
    for (const std::string& path : options.outputs)
        checkOutput(study, path);
    checkDistinct(options.outputs);
    for (const std::string& path : options.outputs)
        write(study, path, hidesAnswers);
    if (options.json)
        list({*study.lesson}, true);
    return done;
}

} // namespace

Command lessonsCommand(CommonOptions& options) {
    const auto hidesAnswers = std::make_shared<bool>(false);
    return {.name = "lessons",
            .summary = "Lists the lessons, opens one, or writes its handout",
            .flags = {jsonFlag(options),
                      outputFlag(options, "A handout (.pdf), or a copy to edit (.residua); repeatable"),
                      {"--no-answers", "", "Leaves the answers to a handout's questions out, with their pictures",
                       [hidesAnswers](const std::string&) { *hidesAnswers = true; }},
                      locateFlag(options),
                      outsideFilesFlag(options)},
            .footer = "\nExamples:\n  residua lessons\n  residua lessons best-omega\n"
                      "  residua lessons best-omega -o handout.pdf\n  residua lessons week3.residua -o week3.pdf",
            .run = [&options, hidesAnswers] { return run(options, *hidesAnswers); },
            .optionalInput = "A built-in lesson, a study with steps (.residua) or a .lesson file"};
}

} // namespace residua::cli
