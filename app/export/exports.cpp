#include "app/export/exports.hpp"

#include "app/export/comparison_tables.hpp"
#include "app/export/report.hpp"
#include "engine/base/text.hpp"
#include "engine/components/exports.hpp"
#include "engine/components/tables.hpp"
#include "engine/report/comparison.hpp"
#include "engine/report/field_files.hpp"
#include "engine/report/figure_style.hpp"
#include "engine/report/latex.hpp"
#include "engine/report/output_file.hpp"
#include "engine/report/solve_data.hpp"
#include "engine/study/study_file.hpp"
#include "kernels/base/did_you_mean.hpp"
#include "kernels/exec/cancel_scope.hpp"

#if RESIDUA_GUI
#include "app/export/figures/figure_files.hpp"
#endif

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

namespace residua {
namespace {

void writeBytes(const ExportJob& job, const std::string& bytes) {
    writeStream(job.draft, [&](std::ostream& out) { out << bytes; });
}

template <void (*Write)(const Study&, std::ostream&)>
void asText(const ExportJob& job) {
    writeStream(job.draft, [&](std::ostream& out) { Write(job.study, out); });
}

void componentList(const Study& study, std::ostream& out) {
    const Decomposition& split = decompositionOf(study);
    writeComponentsCsv(out, *split.graph, *split.components);
}

template <void (*Write)(std::ostream&, const Decomposition&)>
void componentTable(const Study& study, std::ostream& out) {
    Write(out, decompositionOf(study));
}

template <auto Result>
bool hasResult(const Study& study) {
    return study.decomposition && *study.decomposition.*Result;
}

void cutList(const Study& study, std::ostream& out) {
    if (!decompositionOf(study).cut)
        throw NothingToExport("there is no cut yet; press Untangle, or give scc --cut");
    writeCutCsv(out, *study.decomposition);
}

void trapList(const Study& study, std::ostream& out) {
    if (!decompositionOf(study).traps)
        throw NothingToExport("the graph has no initial state; choose one in the window, or give scc --initial");
    writeTrapsCsv(out, *study.decomposition);
}

template <GraphFormat Format>
void colouredGraph(const Study& study, std::ostream& out) {
    const Decomposition& split = decompositionOf(study);
    writeColouredGraph(out, Format, *split.graph, *split.components, split.cut.get());
}

template <GraphFormat Format>
void condensedGraph(const Study& study, std::ostream& out) {
    const Decomposition& split = decompositionOf(study);
    writeCondensation(out, Format, *split.graph, *split.components);
}

template <auto TextOf>
void results(const ExportJob& job) {
    writeBytes(job, TextOf(job.study, job.subject));
}

template <std::string (*TextOf)(const Study&)>
void wholeText(const ExportJob& job) {
    writeBytes(job, TextOf(job.study));
}

std::string styleOfStudy(const Study& study) {
    return styleText(figureStyleOf(study.view));
}

bool hasStyle(const Study& study) {
    return !figureStyleOf(study.view).values().empty();
}

template <auto Result>
bool hasAnalysis(const Study& study) {
    return study.*Result != nullptr;
}

void wholeStudy(const ExportJob& job) {
    writeStream(job.draft, [&](std::ostream& out) { writeStudy(job.study, out, job.path, job.control); });
}

#if RESIDUA_GUI
template <FigureFormat Format>
void figure(const ExportJob& job) {
    writeBytes(job, figureBytes(job.study, job.subject, Format, job.options, job.control));
}

template <AnimationFormat Format>
void animation(const ExportJob& job) {
    saveAnimation(job.study, job.subject, Format, job.options, job.draft, job.control);
}

void pdfReport(const ExportJob& job) {
    writeBytes(job, pagedPdf(reportOf(job.study), job.study, job.control));
}
#endif

void htmlReport(const ExportJob& job) {
    const auto svgOf = [&]([[maybe_unused]] const std::string& view) -> std::string {
#if RESIDUA_GUI
        return figureBytes(withReportStyle(job.study), job.subject, FigureFormat::svg,
                           {.view = view, .dpi = 200, .titled = false}, job.control);
#else
        return {}; // this build's reports have no pictures
#endif
    };
    writeBytes(job, htmlOf(reportOf(job.study), svgOf));
}

constexpr std::optional<Subject> both, solve = Subject::solve, components = Subject::components;
constexpr ExportInfo::Needs places{.places = true}, film{.places = true, .frames = true};

constexpr ExportInfo table[] = {
#if RESIDUA_GUI
    {both, ".png", "figure", ExportKind::figure, figure<FigureFormat::png>, places},
    {both, ".svg", "figure", ExportKind::figure, figure<FigureFormat::svg>, places},
    {both, ".pdf", "figure", ExportKind::figure, figure<FigureFormat::pdf>, places},
    {both, ".mp4", "animation", ExportKind::animation, animation<AnimationFormat::mp4>, film},
    {both, ".gif", "animation", ExportKind::animation, animation<AnimationFormat::gif>, film},
    {both, ".report.pdf", "report", ExportKind::report, pdfReport, places},
#endif
    {both, ".html", "report", ExportKind::report, htmlReport, places},
    {both, studyExtension, "study", ExportKind::study, wholeStudy, {.frames = true}},
    {solve, ".csv", "residual history", ExportKind::data, asText<writeHistory>},
    {solve, ".tex", "residual history for pgfplots", ExportKind::data, wholeText<historyPgfplots>},
    {solve, ".mtx", "solution", ExportKind::data, asText<writeSolution>},
    {solve, ".vtu", "fields", ExportKind::data, writeFields, places},
    {solve, ".pvd", "time series of the fields", ExportKind::data, writeFieldSeries, film},
    {components, ".csv", "vertex,component", ExportKind::data, asText<componentList>},
    {components, ".cut.csv", "the cut", ExportKind::data, asText<cutList>, {}, hasResult<&Decomposition::cut>},
    {components,
     ".traps.csv",
     "runs into deadlocks and traps",
     ExportKind::data,
     asText<trapList>,
     {},
     hasResult<&Decomposition::traps>},
    {components, ".vertices.csv", "vertices with their attributes", ExportKind::data,
     asText<componentTable<writeVerticesCsv>>},
    {components, ".edges.csv", "edges with their attributes", ExportKind::data, asText<componentTable<writeEdgesCsv>>},
    {both, ".table.csv", "results table", ExportKind::data, results<resultsCsv>},
    {both, ".table.tex", "results table in LaTeX", ExportKind::data, results<resultsLatex>},
    {both, ".md", "results table in Markdown", ExportKind::data, results<resultsMarkdown>},
    {solve, ".problems.csv", "methods by problems", ExportKind::data, wholeText<problemsCsv>, {}, hasComparison},
    {solve,
     ".problems.tex",
     "methods by problems in LaTeX",
     ExportKind::data,
     wholeText<problemsLatex>,
     {},
     hasComparison},
    {solve,
     ".problems.md",
     "methods by problems in Markdown",
     ExportKind::data,
     wholeText<problemsMarkdown>,
     {},
     hasComparison},
    {solve, ".sweeps.csv", "the sweep", ExportKind::data, wholeText<sweepCsv>, {}, hasAnalysis<&Study::sweep>},
    {solve, ".speeds.csv", "the speeds", ExportKind::data, wholeText<speedCsv>, {}, hasAnalysis<&Study::speed>},
    {both, ".style", "the figures' style", ExportKind::data, wholeText<styleOfStudy>, {}, hasStyle},
    {components, ".graphml", "coloured graph", ExportKind::data, asText<colouredGraph<GraphFormat::graphml>>},
    {components, ".dot", "coloured graph", ExportKind::data, asText<colouredGraph<GraphFormat::dot>>},
    {components, ".condensation.graphml", "condensation", ExportKind::data,
     asText<condensedGraph<GraphFormat::graphml>>},
    {components, ".condensation.dot", "condensation", ExportKind::data, asText<condensedGraph<GraphFormat::dot>>},
};

} // namespace

std::span<const ExportInfo> exports() {
    return table;
}

std::string describeExports(std::optional<Subject> subject) {
    std::string text;
    for (const ExportInfo& row : table)
        if (!subject || row.serves(*subject))
            text += fmt::format("\n  {:<24}{}", row.extension, row.title);
    return text;
}

const ExportInfo* findExport(Subject subject, std::string_view path, std::string_view view) {
    std::string name = lowercase(baseName(path));
    if (const std::size_t dot = name.rfind('.'); dot != std::string::npos && !view.empty())
        if (const ExportInfo* variant = findExport(subject, fmt::format(".{}{}", view, name.substr(dot)));
            variant != nullptr && variant->extension.size() > name.size() - dot)
            return variant;
    const ExportInfo* longest = nullptr;
    for (const ExportInfo& row : table)
        if (row.serves(subject) && name.ends_with(row.extension) &&
            (longest == nullptr || row.extension.size() > longest->extension.size()))
            longest = &row;
    return longest;
}

void refuseEnding(const std::string& path, std::optional<Subject> subject) {
    std::vector<std::string> endings;
    for (const ExportInfo& row : table)
        if (!subject || row.serves(*subject))
            endings.emplace_back(row.extension);
    const std::string ending = path.substr(std::min(path.rfind('.'), path.size()));
    throw InputError(path, "the ending picks what is written." + didYouMean(ending, endings) + " This build writes" +
                               describeExports(subject));
}

void exportStudy(const Study& study, ExportInfo row, Subject subject, const std::string& path,
                 const FigureOptions& options, TaskControl& control) {
    checkWritableFrom(study, path);
    if (study.origin && row.kind != ExportKind::study)
        checkWritable(path, std::span(&study.origin->studyFile, 1));
    std::optional<CancelScope> scope;
    if (row.kind == ExportKind::data) // the others report for themselves
        scope.emplace(control, "Writing");
    replaceFile(path, [&](const std::string& draft) { row.write({study, subject, options, draft, path, control}); });
}

void exportStudy(const Study& study, Subject subject, const std::string& path, const FigureOptions& options,
                 TaskControl& control) {
    const ExportInfo* row = findExport(subject, path, options.view);
    if (row == nullptr)
        refuseEnding(path, subject);
    exportStudy(study, *row, subject, path, options, control);
}

} // namespace residua
