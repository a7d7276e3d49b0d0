#include "engine/report/latex.hpp"

#include "engine/base/escape.hpp"
#include "engine/report/export_job.hpp"
#include "engine/report/run_style.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace residua {
namespace {

bool isPlottable(double residual) {
    return std::isnormal(residual) && residual > 0;
}

/// TeX's memory holds some thousands of points. Each stretch of the axis keeps its highest and its lowest.
std::vector<TrueResidual> pointsOf(const std::vector<double>& history, bool logarithmic, double stretches) {
    const auto size = static_cast<double>(history.size());
    const auto stretchOf = [&](std::int64_t k) {
        const auto at = static_cast<double>(k);
        return static_cast<int>(stretches * (logarithmic ? std::log1p(at) / std::log1p(size) : at / size));
    };
    std::set<std::int64_t> kept;
    std::int64_t lowest = -1, highest = -1, last = -1;
    for (std::int64_t k = logarithmic ? 1 : 0; k < std::ssize(history); ++k) {
        if (!isPlottable(history[k]))
            continue;
        if (last < 0 || stretchOf(k) != stretchOf(last)) {
            kept.insert({lowest, highest, last < 0 ? k : lowest});
            lowest = highest = k;
        }
        lowest = history[k] < history[lowest] ? k : lowest;
        highest = history[k] > history[highest] ? k : highest;
        last = k;
    }
    kept.insert({lowest, highest, last});
    std::vector<TrueResidual> points;
    for (const std::int64_t k : kept)
        if (k >= 0)
            points.push_back({k, history[k]});
    return points;
}

std::string plot(const std::string& style, const std::vector<TrueResidual>& points) {
    std::string text = fmt::format("\\addplot[{}] coordinates {{", style);
    for (std::size_t k = 0; k < points.size(); ++k)
        text += fmt::format("{}({},{:.5e})", k % 5 == 0 ? "\n  " : " ", points[k].iteration, points[k].residual);
    return text + "\n};\n";
}

/// A Krylov method's curve is an estimate, so some of its true residuals are marked.
std::vector<TrueResidual> marksOf(const Run& run) {
    constexpr std::size_t mostMarks = 24;
    std::vector<TrueResidual> marks;
    const std::vector<TrueResidual>& known = run.trueResiduals;
    for (std::size_t k = 0; k < known.size() && run.solver.traits().krylov; ++k)
        if ((known.size() - 1 - k) % (1 + known.size() / mostMarks) == 0 && known[k].iteration > 0 &&
            isPlottable(known[k].residual))
            marks.push_back(known[k]);
    return marks;
}

} // namespace

std::string latexFile(std::string_view package, const std::string& body) {
    return fmt::format(R"(% Written by Residua. Compile this file by itself, or \input it into a document that uses {0}.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\residuaBegin{{}}\def\residuaEnd{{}}%
\else
  \def\residuaBegin{{\documentclass{{article}}\usepackage[margin=15mm]{{geometry}}\usepackage{{{0}}}%
    \pagestyle{{empty}}\begin{{document}}\noindent}}%
  \def\residuaEnd{{\end{{document}}}}%
\fi
\residuaBegin
\begingroup
% A letter that pdfLaTeX lacks becomes a question mark, not an error.
\expandafter\def\csname UTFviii@undefined@err\endcsname#1{{?}}\def\TextSymbolUnavailable#1{{?}}%
{1}%
\endgroup
\residuaEnd
)",
                       package, body);
}

std::string latexNumber(double value) {
    if (!std::isfinite(value) || value == 0)
        return value == 0 ? "$0$" : std::isnan(value) ? "--" : "$\\infty$";
    const std::string plain = fmt::format("{:.2e}", value);
    const std::size_t e = plain.find('e');
    return fmt::format("${}\\cdot10^{{{}}}$", plain.substr(0, e), std::stoi(plain.substr(e + 1)));
}

std::string historyPgfplots(const Study& study) {
    constexpr std::string_view dashes[] = {"", "solid", "dashed", "dotted", "dashdotted", "dashdotdotted"};
    constexpr std::string_view symbols[] = {"square*",  "triangle*", "diamond*", "x",        "pentagon*", "+",
                                            "asterisk", "*",         "square",   "triangle", "diamond",   "pentagon"};
    const Runs& runs = study.runs;
    std::int64_t shortest = std::numeric_limits<std::int64_t>::max(), longest = 1;
    for (const auto& run : runs) {
        longest = std::max(longest, run->iterations);
        shortest = run->iterations > 0 ? std::min(shortest, run->iterations) : shortest;
    }
    const bool logarithmic = needsLogarithmicAxis(longest, static_cast<double>(shortest), static_cast<double>(longest));
    const std::vector<RunStyle> styles = runStyles(runs);
    const std::vector<std::string> titles = distinctTitles(runs);
    std::string colours, plots, unplotted;
    for (std::size_t k = 0; k < runs.size(); ++k) {
        const auto points = pointsOf(runs[k]->history, logarithmic, std::min(400.0, 2500.0 / std::ssize(runs)));
        const std::string remark = failureRemark(*runs[k]);
        const std::string entry = latexText(titles[k] + (remark.empty() ? "" : " (" + remark + ")"));
        if (points.empty()) {
            unplotted += fmt::format("\\addlegendimage{{empty legend}}\\addlegendentry{{{}}}\n", entry);
            continue;
        }
        colours += fmt::format("\\definecolor{{run{}}}{{HTML}}{{{:06X}}}\n", k + 1, paperColours[styles[k].colour]);
        // A few symbols along each curve tell them apart in greyscale.
        plots +=
            plot(fmt::format("run{}, thick, line join=round, {}, mark={}, mark size=1.6pt, mark options={{solid}},\n"
                             "  mark repeat={}, mark phase={}",
                             k + 1, dashes[static_cast<int>(styles[k].dash)], symbols[k % std::size(symbols)],
                             2 + points.size() / 5, 2 + k),
                 points);
        plots += fmt::format("\\addlegendentry{{{}}}\n", entry);
        if (const auto marks = marksOf(*runs[k]); !marks.empty())
            plots += plot(fmt::format("run{}, only marks, mark=o, mark size=1.5pt, forget plot", k + 1), marks);
    }
    if (plots.empty())
        throw NothingToExport("no run has a history to plot");
    plots += unplotted;
    if (std::ranges::any_of(runs, [](const auto& run) { return !marksOf(*run).empty(); }))
        plots += "\\addlegendimage{only marks, mark=o, mark size=1.5pt}\\addlegendentry{true residual}\n";
    const int start = logarithmic ? 1 : 0;
    const double tolerance = runs.front()->request.settings.tolerance;
    return latexFile("pgfplots",
                     fmt::format(R"(\begin{{tikzpicture}}
\pgfplotsset{{compat=1.16}}
{}\begin{{axis}}[width=0.95\linewidth, height=0.62\linewidth, title={{{}}},
  xmode={}, ymode=log, xmin={}, xlabel={{Iteration}}, ylabel={{Relative residual}}, scaled x ticks=false,
  grid=major, grid style={{black!10}}, legend cell align=left, legend columns=3,
  legend style={{at={{(0.5,0)}}, yshift=-3.2em, anchor=north, draw=none, font=\small, column sep=0.5em}}]
{}{}\end{{axis}}
\end{{tikzpicture}})",
                                 colours, latexText(study.problem->input->name), logarithmic ? "log" : "normal", start,
                                 isPlottable(tolerance) ? plot("black!50, densely dashed, forget plot",
                                                               {{start, tolerance}, {longest, tolerance}})
                                                        : "",
                                 plots));
}

} // namespace residua
