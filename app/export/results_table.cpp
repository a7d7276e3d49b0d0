#include "app/export/report.hpp"

#include "engine/base/escape.hpp"
#include "engine/base/text.hpp"
#include "engine/report/comparison.hpp"
#include "engine/report/latex.hpp"
#include "engine/report/run_style.hpp"
#include "engine/report/run_text.hpp"
#include "engine/report/solve_data.hpp"
#include "engine/study/imported_runs.hpp"
#include "engine/study/systems.hpp"
#include "kernels/scc/algorithms.hpp"

#include <fmt/ranges.h>

#include <cmath>

namespace residua {
namespace {

struct Cell {
    std::string_view key;     ///< its column in CSV, named as in the commands' JSON
    std::string_view heading; ///< empty if only CSV has it
    char alignment;
    std::string csv, shown, latex;
};
using Row = std::vector<Cell>;

Cell text(std::string_view key, std::string_view heading, const std::string& value, const std::string& shown) {
    return {key, heading, 'l', csvField(value), shown, latexText(shown)};
}

Cell count(std::string_view key, std::string_view heading, std::int64_t value) {
    return {key, heading, 'r', std::to_string(value), formatCount(value), formatCount(value)};
}

Cell small(std::string_view key, std::string_view heading, double value) {
    return {key, heading, 'r', csvField(value), formatNumber(value), latexNumber(value)};
}

Cell seconds(std::string_view key, std::string_view heading, double value) {
    if (std::isnan(value))
        return small(key, heading, value);
    const std::string shown = formatSeconds(value);
    const std::size_t space = shown.find(' ');
    return {key,   heading,
            'r',   csvField(value),
            shown, shown.substr(0, space) + "\\," + (shown.ends_with("µs") ? "$\\mu$s" : shown.substr(space + 1))};
}

Cell device(Device where) {
    return text("device", "Device", where.name(), deviceTitle(where));
}

/// Among several systems, its name follows the input's in CSV, so that the columns are always the same.
void addRuns(std::vector<Row>& rows, const StudySystem& system, const std::string& title) {
    const std::string& input = system.problem->input->name;
    const Cell problem =
        title.empty() ? text("problem", "", input, "")
                      : text("problem", "System", title.starts_with(input) ? title : input + ": " + title, title);
    for (const auto& run : system.runs) {
        const std::string verdict(verdictName(run->outcome.verdict));
        const auto known = [&](double time) { return isImported(*run) && time == 0 ? NAN : time; };
        rows.push_back(
            {problem, text("method", "Method", run->method, runTitle(*run)),
             run->parallel      ? text("device", "Device", "petsc", "PETSc")
             : isImported(*run) ? text("device", "Device", "", "–")
                                : device(run->device),
             text("verdict", "Verdict", verdict, verdict), count("iterations", "Iterations", run->iterations),
             small("residual", "Residual", run->residual), small("backward_error", "", run->backwardError),
             seconds("setup_seconds", "Set-up", known(run->setupSeconds)),
             seconds("solve_seconds", "Solve", known(run->solveSeconds)), text("settings", "", settingsOf(*run), "")});
    }
}

std::vector<Row> rowsOf(const Study& study, Subject subject) {
    std::vector<Row> rows;
    if (subject == Subject::components) {
        for (const ComponentRun& run : decompositionOf(study).runs)
            rows.push_back(
                {text("problem", "", study.problem->input->name, ""),
                 text("algorithm", "Algorithm", run.algorithm, std::string(scc::algorithmNamed(run.algorithm).title)),
                 device(run.device), count("scc_count", "Components", run.count),
                 count("largest", "Largest", run.largest), count("nontrivial", "Nontrivial", run.nontrivial),
                 seconds("seconds", "Time", run.seconds)});
    } else {
        for (std::size_t k = 0; const StudySystem* system : systemsOf(study))
            addRuns(rows, *system, systemCount(study) > 1 ? validUtf8(systemTitle(*system, k++)) : "");
    }
    if (rows.empty())
        throw NothingToExport("nothing has been run yet");
    return rows;
}

Report::Table tableOf(const std::vector<Row>& rows, std::string Cell::* form) {
    Report::Table table;
    table.rows.resize(rows.size() + 1);
    for (std::size_t column = 0; column < rows.front().size(); ++column) {
        const Cell& top = rows.front()[column];
        if (form != &Cell::csv && top.heading.empty())
            continue;
        table.alignments += top.alignment;
        table.rows[0].emplace_back(form == &Cell::csv ? top.key : top.heading);
        for (std::size_t k = 0; k < rows.size(); ++k)
            table.rows[k + 1].push_back(rows[k][column].*form);
    }
    return table;
}

} // namespace

Report::Table resultsTable(const Study& study, Subject subject) {
    return tableOf(rowsOf(study, subject), &Cell::shown);
}

std::string resultsCsv(const Study& study, Subject subject) {
    std::string csv;
    for (const auto& row : tableOf(rowsOf(study, subject), &Cell::csv).rows)
        csv += fmt::format("{}\n", fmt::join(row, ","));
    return csv;
}

std::string resultsMarkdown(const Study& study, Subject subject) {
    return markdownOf(resultsTable(study, subject), "Results for " + studyTitle(study));
}

std::string resultsLatex(const Study& study, Subject subject) {
    return latexOf(tableOf(rowsOf(study, subject), &Cell::latex), studyTitle(study));
}

std::string markdownOf(const Report::Table& table, const std::string& title) {
    std::string markdown = markdownText(title) + "\n\n";
    for (const auto& row : table.rows) {
        for (const std::string& cell : row)
            markdown += "| " + markdownText(cell) + " ";
        markdown += "|\n";
        if (&row == &table.rows.front())
            markdown +=
                escaped(table.alignments, [](char c) { return std::string_view(c == 'r' ? "|---:" : "|:---"); }) +
                "|\n";
    }
    return markdown;
}

std::string latexOf(const Report::Table& table, const std::string& title) {
    std::string body = fmt::format("\\begin{{tabular}}{{{}}}\n\\multicolumn{{{}}}{{l}}{{{}}} \\\\\n\\toprule\n",
                                   table.alignments, table.alignments.size(), latexText(title));
    for (const auto& row : table.rows)
        body += fmt::format("{} \\\\\n{}", fmt::join(row, " & "), &row == &table.rows.front() ? "\\midrule\n" : "");
    return latexFile("booktabs",
                     "\\footnotesize\\setlength{\\tabcolsep}{4pt}%\n" + body + "\\bottomrule\n\\end{tabular}");
}

} // namespace residua
