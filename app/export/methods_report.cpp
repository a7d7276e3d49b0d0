#include "app/export/methods_report.hpp"

#include "engine/base/text.hpp"
#include "engine/problem/solution_summary.hpp"
#include "engine/report/run_style.hpp"
#include "engine/report/run_text.hpp"
#include "engine/report/solve_data.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

bool isOurs(const std::shared_ptr<const Run>& run) {
    return !run->solver.traits().foreign;
}

/// Columns that say nothing of any run are left out.
Report::Table methodsTable(const Study& study, const std::vector<std::string>& titles) {
    const bool hasGpu = std::ranges::any_of(study.runs, [](const auto& run) { return run->device.isGpu(); });
    const std::string none = formatNumber(NAN);
    const auto timeOf = [&](double seconds) { return seconds > 0 ? formatSeconds(seconds) : none; };
    Report::Table table{{{"Method", "Device", "Verdict", "Iterations", "Residual", "Backward error", "Estimated error",
                          "Set-up", "Solve"}},
                        "lllrrrrrr"};
    for (std::size_t k = 0; const auto& run : study.runs)
        table.rows.push_back({titles[k++], hasGpu ? deviceTitle(run->device) : none,
                              std::string(verdictName(run->outcome.verdict)), formatCount(run->iterations),
                              formatNumber(run->residual), formatNumber(run->backwardError),
                              formatNumber(run->errorEstimate), timeOf(run->setupSeconds), timeOf(run->solveSeconds)});
    for (std::size_t column = table.alignments.size(); column-- > 0;) {
        if (!std::ranges::all_of(std::span(table.rows).subspan(1),
                                 [&](const auto& row) { return row[column] == none; }))
            continue;
        table.alignments.erase(column, 1);
        for (auto& row : table.rows)
            row.erase(row.begin() + static_cast<std::ptrdiff_t>(column));
    }
    return table;
}

std::vector<std::string> sharedSettings(const Runs& runs) {
    std::optional<std::vector<std::string>> shared;
    for (const auto& run : runs) {
        if (!isOurs(run))
            continue;
        const std::vector<std::string> own = settingList(*run);
        shared = shared.value_or(own);
        std::erase_if(*shared, [&](const std::string& setting) { return std::ranges::count(own, setting) == 0; });
    }
    return shared.value_or(std::vector<std::string>());
}

std::vector<std::string> sentencesOn(const Run& run, const std::vector<std::string>& shared) {
    std::vector<std::string> settings = settingList(run), sentences;
    std::erase_if(settings, [&](const std::string& setting) { return std::ranges::count(shared, setting) > 0; });
    if (!settings.empty())
        sentences.push_back(fmt::format("Settings: {}.", fmt::join(settings, "; ")));
    if (run.outcome.verdict != Verdict::converged)
        sentences.insert(sentences.end(), {run.outcome.reason, run.outcome.remedy});
    if (!run.producer.reason.empty())
        sentences.push_back("Its own reason is " + run.producer.reason + ".");
    for (const auto& [caption, text] : parallelFacts(run))
        sentences.push_back(fmt::format("{}: {}.", caption, text));
    sentences.push_back(run.choice);
    sentences.insert(sentences.end(), run.notes.begin(), run.notes.end());
    if (run.streaming)
        sentences.push_back(streamingOf(*run.streaming));
    if (!run.heldBackBy.empty())
        sentences.push_back(heldBackText(run));
    std::erase(sentences, "");
    return sentences;
}

/// Each sentence stands beside all the runs that it is true of.
Report::Facts remarksOnRuns(const Study& study, const std::vector<std::string>& titles) {
    const std::vector<std::string> shared = sharedSettings(study.runs);
    std::vector<std::pair<std::string, std::vector<std::string>>> owners;
    for (std::size_t k = 0; k < titles.size(); ++k) {
        for (const std::string& sentence : sentencesOn(*study.runs[k], shared)) {
            const auto known = std::ranges::find_if(owners, [&](const auto& each) { return each.first == sentence; });
            (known != owners.end() ? *known : owners.emplace_back(sentence, std::vector<std::string>()))
                .second.push_back(titles[k]);
        }
    }
    const auto ours = std::ranges::count_if(study.runs, isOurs);
    const std::string all = ours == std::ssize(titles) ? "All runs" : "Residua's runs";
    std::vector<std::string> ourTitles;
    for (std::size_t k = 0; k < titles.size(); ++k)
        if (isOurs(study.runs[k]))
            ourTitles.push_back(titles[k]);
    if (!shared.empty())
        owners.insert(owners.begin(), {fmt::format("Settings: {}.", fmt::join(shared, "; ")), ourTitles});

    Report::Facts facts;
    for (const auto& [sentence, runs] : owners) {
        const std::string name = runs == ourTitles && ours > 1 ? all : fmt::to_string(fmt::join(runs, ", "));
        const auto row = std::ranges::find_if(facts.rows, [&](const auto& each) { return each.first == name; });
        std::string& text = (row != facts.rows.end() ? *row : facts.rows.emplace_back(name, "")).second;
        text += (text.empty() ? "" : " ") + typesetNumbers(validUtf8(sentence));
    }
    return facts;
}

} // namespace

std::vector<Report::Block> methodsReport(const Study& study) {
    const std::vector<std::string> titles = distinctTitles(study.runs);
    Report::Facts remarks = remarksOnRuns(study, titles);
    if (const Run* best = bestRun(study.runs); best != nullptr && isSuccess(best->outcome.verdict)) {
        constexpr int digits = 6;
        const SolutionSummary summary = summarise(*study.problem, best->frames.back()->solution);
        remarks.rows.emplace_back(
            "Solution", fmt::format("By {}: norm {}; largest magnitude {}{}.", runTitle(*best),
                                    formatNumber(summary.norm, digits), formatNumber(summary.absMax, digits),
                                    summary.integral ? "; integral " + formatNumber(*summary.integral, digits) : ""));
    }
    return {methodsTable(study, titles),
            Report::Paragraph{std::ranges::all_of(study.runs, isOurs)
                                  ? "The residual is |b − Ax| / |b|, computed afresh in double precision."
                                  : "The residual of a run that another program made is the one that it gave.",
                              "", Report::Tone::muted},
            remarks};
}

} // namespace residua
