#include "app/cli/solve_output.hpp"

#include "app/cli/json.hpp"
#include "app/cli/terminal.hpp"
#include "engine/fem/solution_summary.hpp"

#include <fmt/format.h>

namespace residua::cli {
namespace {

SolutionSummary summaryOf(const Problem& problem, const Run& run) {
    constexpr double none = std::numeric_limits<double>::quiet_NaN();
    if (run.frames.empty())
        return {none, none, problem.input->mesh ? std::optional(none) : std::nullopt};
    return summarise(problem, run.frames.back()->solution);
}

Json toJson(const Problem& problem, const Run& run) {
    const SolutionSummary summary = summaryOf(problem, run);
    Json json{{"method", run.method},
              {"requested", run.request.method},
              {"device", run.device.name()},
              {"verdict", verdictName(run.outcome.verdict)},
              {"reason", run.outcome.reason},
              {"remedy", run.outcome.remedy},
              {"choice", run.choice},
              {"notes", run.notes},
              {"iterations", run.iterations},
              {"restarts", run.restarts},
              {"residual", run.residual},
              {"backward_error", run.backwardError},
              {"setup_seconds", run.setupSeconds},
              {"solve_seconds", run.solveSeconds},
              {"solution_norm", summary.norm},
              {"solution_max", summary.max}};
    if (summary.integral)
        json["solution_integral"] = *summary.integral;
    if (run.omega)
        json["omega"] = *run.omega;
    if (run.streaming)
        json["streaming"] = {{"resident_share", run.streaming->residentShare},
                             {"bytes_moved", run.streaming->bytesMoved},
                             {"peak_gpu_bytes", run.streaming->peakBytes},
                             {"blocks", run.streaming->blocks}};
    return json;
}

/// What the table cannot say about a run.
std::vector<std::string> remarksOn(const Run& run) {
    std::vector<std::string> remarks = run.notes;
    if (run.request.method == "auto" && !run.choice.empty())
        remarks.insert(remarks.begin(), run.choice);
    if (run.omega && *run.omega != 1)
        remarks.push_back(fmt::format("ω = {:.6g}.", *run.omega));
    if (run.streaming)
        remarks.push_back(fmt::format("Streamed in {} blocks within {}: {:.0f}% resident, {} moved.",
                                      run.streaming->blocks, formatBytes(run.streaming->peakBytes),
                                      100 * run.streaming->residentShare, formatBytes(run.streaming->bytesMoved)));
    if (run.outcome.verdict != Verdict::converged)
        remarks.push_back(run.outcome.reason + " " + run.outcome.remedy);
    return remarks;
}

} // namespace

void printSolveJson(const Study& study) {
    Json runs = Json::array();
    for (const auto& run : study.runs)
        runs.push_back(toJson(*study.problem, *run));
    printJson({{"unknowns", study.problem->system->matrix->cols},
               {"findings", cli::toJson(study.problem->findings)},
               {"runs", runs}});
}

void printSolveText(const Study& study) {
    const Problem& problem = *study.problem;
    const Index unknowns = problem.system->matrix->cols;
    fmt::print("{}: {} unknown{}\n", problem.input->name, unknowns, unknowns == 1 ? "" : "s");
    printFindings(problem.findings);

    const auto number = [](const char* format, double value) {
        return std::isnan(value) ? "-" : fmt::format(fmt::runtime(format), value);
    };
    std::vector<std::vector<std::string>> rows{
        {"method", "device", "verdict", "iterations", "residual", "largest x", "set-up", "solve"}};
    for (const auto& run : study.runs)
        rows.push_back({run->method, run->device.name(), std::string(verdictName(run->outcome.verdict)),
                        std::to_string(run->iterations), number("{:.2e}", run->residual),
                        number("{:.6g}", summaryOf(problem, *run).max), formatSeconds(run->setupSeconds),
                        formatSeconds(run->solveSeconds)});
    printTable(rows, "lllrrrrr");
    for (const auto& run : study.runs)
        for (const std::string& remark : remarksOn(*run))
            fmt::print("{}: {}\n", run->method, remark);
}

} // namespace residua::cli
