#include "app/cli/outputs.hpp"

#include "app/cli/figure_flags.hpp"
#include "app/cli/flags.hpp"
#include "app/cli/source.hpp"
#include "app/cli/terminal.hpp"
#include "app/session/view_settings.hpp"
#include "engine/base/text.hpp"
#include "engine/report/comparison.hpp"
#include "engine/report/field_files.hpp"
#include "engine/report/output_file.hpp"
#include "engine/report/solve_data.hpp"
#include "engine/study/imported_runs.hpp"
#include "engine/study/study_file.hpp"

#if RESIDUA_GUI
#include "app/export/figures/figure_files.hpp"
#endif

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <system_error>

namespace residua::cli {
namespace {

/// A view that picks a variant of an ending, and is not drawn.
bool isVariant(const std::string& view) {
    return std::ranges::any_of(exports(),
                               [&](const ExportInfo& row) { return row.extension.starts_with("." + view + "."); });
}

bool isDrawn(const ExportInfo& row) {
    return row.kind == ExportKind::figure || row.kind == ExportKind::animation;
}

/// Throws InputError for an unknown view.
Subject subjectOf(const std::string& view, Subject likely) {
    if (view.empty() || isVariant(view) || view == panelsView)
        return likely;
#if RESIDUA_GUI
    return viewNamed(view, likely).subject;
#else
    return view == "components" ? Subject::components : Subject::solve;
#endif
}

/// Throws InputError for a view that shows what the command will not make, unless the study brings that with it.
void refuseUnmadeView([[maybe_unused]] const CommonOptions& options, [[maybe_unused]] const FigureStyle& style,
                      [[maybe_unused]] const Study* study) {
#if RESIDUA_GUI
    const std::string name = styledOptions(options.figure, style).view;
    for (const ViewInfo* view : viewsIn(name, style, Subject::solve)) {
        if (view->madeBy == nullptr || (study != nullptr && view->appliesTo(*study)))
            continue;
        const std::string flag = view->madeBy;
        if (!wasGiven(options, flag) && (flag != "--speed" || !wasGiven(options, "--every-kernel")))
            throw InputError(fmt::format("--view {}", view->name),
                             fmt::format("solve does not make what this view shows{}; make it in the window, save the "
                                         "study, and draw it with export",
                                         flag.empty() ? "" : " unless it is given " + flag));
    }
#endif
}

/// Empty if the text was written, or if its reader has gone.
std::string failureToPrint(const std::function<void()>& print) {
    std::error_code failure;
    try {
        print();
        if (std::fflush(stdout) != 0)
            failure = {errno, std::generic_category()};
    } catch (const std::system_error& error) {
        failure = error.code();
    }
    return !failure || failure == std::errc::broken_pipe || failure == std::errc::io_error ? "" : failure.message();
}

/// The files of --system, which solve writes itself.
std::vector<std::string> systemFilesOf(const CommonOptions& options) {
    std::vector<std::string> paths;
    for (const auto& [names, text] : options.given)
        if (names == "--system" && !text.empty())
            paths = systemFiles(text);
    return paths;
}

Study selectedAlone(Study study) {
    study.earlier.clear();
    study.later.clear();
    return study;
}

void selectedSolution(const ExportJob& job) {
    writeStream(job.draft, [&](std::ostream& out) { writeSelectedSolution(job.study, out); });
}

} // namespace

std::vector<Flag> outputFlags(CommonOptions& options) {
    using Text = const std::string&;
    FigureOptions& figure = options.figure;
    std::vector<Flag> flags{
        outputFlag(options, "Repeatable. The ending picks what is written, as listed below"),
        {"--report", "FILE.pdf", "Writes the report as a paged PDF",
         [&](Text text) { options.reports.push_back(text); }},
        {"--notes", "TEXT", "Your notes, for the study and the report", [&](Text text) { options.notes = text; }},
        {"--view", "NAME",
         "What a figure shows; a,b@2,c makes lettered panels; table makes .csv and .tex the results table",
         [&](Text text) {
             const bool isList = text.find_first_of(",@") != std::string::npos;
             figure.view = isList ? panelsView : text;
             if (isList)
                 options.settings.push_back("panels=" + text);
         }},
        {"--size", "SIZE", "column, two-columns, slide, or WxH in mm, cm, in or px. Default: two-columns",
         [&](Text text) { figure.size = text; }},
        {"--dpi", "N", "A figure's resolution", [&](Text text) { figure.dpi = readNumber("--dpi", text); }},
        {"--font-size", "POINTS", "Of a figure's labels",
         [&](Text text) { figure.fontSize = readNumber("--font-size", text); }},
        {"--no-title", "", "Leaves a figure's title to its caption", [&](Text) { figure.titled = false; }},
        {"--fps", "N", "An animation's frames a second",
         [&](Text text) { figure.framesPerSecond = readNumber("--fps", text); }},
    };
    append(flags, styleFlags(options));
    return flags;
}

std::string describeOutputs(std::optional<Subject> subject) {
    std::string text = "Endings for -o:" + describeExports(subject) + "\n\n";
#if RESIDUA_GUI
    text += "Views:\n";
    for (const ViewInfo& view : views())
        if (subject.value_or(view.subject) == view.subject)
            text += fmt::format("  {:<24}{}\n", view.name, view.title);
    text += fmt::format("  {:<24}{}\n\n", panelsView, "Several of these, lettered") + describeStyles();
#endif
    return text;
}

Outputs::Outputs(const CommonOptions& options, std::optional<Subject> subject)
    : options_(options), subject_(subject), styles_(givenStyles(options)) {
    const FigureStyle style = laidOver({});
#if RESIDUA_GUI
    checkStyle(style);
#endif
    std::signal(SIGPIPE, SIG_IGN);
    for (const std::string& path : options.outputs)
        files_.push_back({path, options.figure.view});
    for (const std::string& path : options.reports)
        files_.push_back({path, "report"});
    // The study comes first, because all else can be made from it.
    std::ranges::stable_partition(files_,
                                  [](const File& file) { return lowercase(file.path).ends_with(studyExtension); });

    std::vector<std::string> written = systemFilesOf(options);
    for (const File& file : files_) {
        const ExportInfo& row = *exportFor(file, Subject::solve).first;
        if (file.view == "report" && row.kind != ExportKind::report)
            throw InputError(file.path, RESIDUA_GUI ? "a report ends in .pdf or .html"
                                                    : "this build writes reports as .html only");
#if RESIDUA_GUI
        if (row.kind == ExportKind::figure)
            checkFigureOptions(styledOptions(options.figure, style));
        if (row.kind == ExportKind::animation)
            checkAnimationOptions(options.figure);
#endif
        if (subject && isDrawn(row) && !isStudyFile(options.input))
            refuseUnmadeView(options, style, nullptr);
        std::ranges::copy(pathsOf(file), std::back_inserter(written));
        needs_ = {needs_.places || row.needs.places, needs_.frames || row.needs.frames};
    }
    std::vector<std::string> read = filesRead(options.input, options.setup);
    for (const std::vector<std::string>& more : {options.furtherInputs, figureFilesRead(options)})
        read.insert(read.end(), more.begin(), more.end());
    for (const std::string& path : written)
        checkWritable(path, read);
    checkDistinct(written);
}

FigureStyle Outputs::laidOver(FigureStyle saved) const {
    for (const FigureStyle& style : styles_)
        saved.overlay(style);
    return saved;
}

std::pair<const ExportInfo*, Subject> Outputs::exportFor(const File& file, Subject likely) const {
    const Subject first =
        file.view == "report" ? subject_.value_or(likely) : subjectOf(file.view, subject_.value_or(likely));
    if (subject_ && first != *subject_)
        throw InputError("--view " + file.view,
                         fmt::format("this is a view of {}", first == Subject::solve ? "solve" : "scc"));
    const Subject second = first == Subject::solve ? Subject::components : Subject::solve;
    for (const Subject subject : {first, subject_.value_or(second)})
        if (const ExportInfo* row = findExport(subject, file.path, file.view))
            return {row, subject};
    refuseEnding(file.path, subject_);
}

std::vector<std::string> Outputs::pathsOf(const File& file) const {
    std::vector<std::string> paths{file.path};
    if (exportFor(file, Subject::solve).first->write == writeFieldSeries)
        std::ranges::copy(seriesFiles(file.path), std::back_inserter(paths));
    return paths;
}

void Outputs::checkAgainst(const Study& study) const {
    for (const File& file : files_) {
        for (const std::string& path : pathsOf(file))
            checkWritableFrom(study, path);
        if (subject_ && isDrawn(*exportFor(file, Subject::solve).first))
            refuseUnmadeView(options_, laidOver(figureStyleOf(study.view)), &study);
    }
}

ExitCode Outputs::write(Study study, const std::function<void()>& print) const {
    setFigureStyle(study.view, laidOver(figureStyleOf(study.view)));
    if (!study.runs.empty())
        warnOfUnknownCurves(options_, study);
    const std::string unprinted = failureToPrint(print);
    const auto hasFailed = [](const auto& run) { return !isSuccess(run->outcome.verdict) && !isImported(*run); };
    const bool aRunFailed = subject_ == Subject::solve && std::ranges::any_of(study.runs, hasFailed);
    const bool split =
        study.decomposition && (study.runs.empty() || viewSetting(study, pageSetting) == page_key::components);
    Interruptible control;
    ExitCode code = done;
    const auto fail = [&](ExitCode kind, const std::string& message) {
        printMessage(message);
        code = std::max(code, kind);
    };
    if (!unprinted.empty())
        fail(noResources, "The results could not be printed: " + unprinted);
    for (const File& file : files_) {
        const auto [listed, subject] = exportFor(file, split ? Subject::components : Subject::solve);
        ExportInfo row = *listed;
        // The solution is the best run's last, wherever the timeline was left, unless another is asked for.
        if (row.extension == ".mtx" && (wasGiven(options_, "--run") || wasGiven(options_, "--iteration")))
            row.write = selectedSolution;
        const bool isOfOne = wasGiven(options_, "--solve") && row.kind != ExportKind::study;
        try {
            exportStudy(isOfOne ? selectedAlone(study) : study, row, subject, file.path,
                        isDrawn(row) ? options_.figure : FigureOptions{}, control);
            if (!isOfOne && hasSeveralInputs(study) && isOneOf(row.extension, ".csv .tex .vtu .pvd"))
                printMessage(file.path +
                             " is of one problem. For another, save the study and export it with --solve N.");
        } catch (const NothingToExport& lack) {
            fail(aRunFailed ? done : badInput, file.path + " was not written: " + lack.what());
        } catch (const DiskFull& error) {
            fail(noResources, error.what());
        } catch (const DeviceError& error) {
            fail(noResources, file.path + " was not written: " + error.what());
        } catch (const std::bad_alloc&) {
            fail(noResources, file.path + " was not written: there is not enough memory.");
        } catch (const InputError& error) {
            fail(badInput, error.what());
        }
    }
    return code;
}

} // namespace residua::cli
