#include "app/export/comparison_tables.hpp"

#include "engine/analysis/speed_report.hpp"
#include "engine/analysis/sweep.hpp"
#include "engine/base/escape.hpp"
#include "engine/report/comparison.hpp"
#include "engine/study/systems.hpp"

#include <fmt/format.h>

namespace residua {
namespace {

Comparison requiredComparison(const Study& study) {
    if (!hasComparison(study))
        throw NothingToExport("the table needs runs on two problems or more");
    return comparisonOf(study);
}

} // namespace

Report::Table problemsTable(const Study& study) {
    const Comparison comparison = requiredComparison(study);
    return {comparisonCells(comparison, std::nullopt), "l" + std::string(comparison.methods.size() + 1, 'r')};
}

std::string problemsCsv(const Study& study) {
    const Comparison comparison = requiredComparison(study);
    std::string csv = "problem,unknowns";
    for (const Comparison::Method& method : comparison.methods)
        for (const char* column : {" verdict", " iterations", " seconds"})
            csv += "," + csvField(method.title + column);
    for (const Comparison::Row& row : comparison.rows) {
        csv += fmt::format("\n{},{}", csvField(row.title), row.unknowns);
        for (const auto& entry : row.entries)
            csv += !entry ? ",,,"
                          : fmt::format(",{},{},{}", verdictName(entry->verdict), entry->iterations,
                                        entry->seconds > 0 ? csvField(entry->seconds) : "");
    }
    return csv + "\n";
}

std::string problemsMarkdown(const Study& study) {
    return markdownOf(problemsTable(study), "Iterations, and in brackets the time with set-up");
}

std::string problemsLatex(const Study& study) {
    Report::Table table = problemsTable(study);
    for (auto& row : table.rows)
        std::ranges::transform(row, row.begin(), latexText);
    return latexOf(table, "Iterations (time with set-up)");
}

std::string sweepCsv(const Study& study) {
    std::string rows;
    for (const StudySystem* system : systemsOf(study))
        for (const SweepSeries& series : system->sweep ? system->sweep->series : std::vector<SweepSeries>())
            for (const SweepPoint& point : series.points)
                rows += fmt::format("{},{},{},{},{},{},{}\n",
                                    csvField(system->name.empty() ? system->problem->input->name : system->name),
                                    csvField(series.request.name()), nameOf(system->sweep->parameter),
                                    csvField(point.value), verdictName(point.verdict), point.iterations,
                                    csvField(point.seconds));
    if (rows.empty())
        throw NothingToExport("nothing has been swept; use the Sweep tab, or give solve --sweep");
    return "problem,method,parameter,value,verdict,iterations,seconds\n" + rows;
}

std::string speedCsv(const Study& study) {
    if (!study.speed)
        throw NothingToExport("no speed has been measured; use the Speed tab, or give solve --speed");
    std::string csv = "problem,device,hardware,method,kernel,setup_seconds,seconds_per_iteration,bytes_per_second,"
                      "copy_bytes_per_second\n";
    for (const auto* devices : {&study.speed->race, &study.speed->benchmark})
        for (const DeviceSpeed& device : *devices)
            for (const KernelTiming& timing : device.timings)
                csv += fmt::format("{},{},{},{},{},{},{},{},{}\n", csvField(device.problem), device.device.name(),
                                   csvField(device.name), csvField(timing.method), csvField(timing.kernel),
                                   csvField(timing.setupSeconds), csvField(timing.secondsEach()),
                                   csvField(timing.bytesPerSecond()), csvField(device.copyBytesPerSecond));
    return csv;
}

} // namespace residua
