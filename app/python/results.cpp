#include "app/python/results.hpp"

#include "engine/report/matrix_summary.hpp"
#include "engine/report/run_style.hpp"
#include "engine/study/fields.hpp"
#include "engine/study/recording/recorded_solve.hpp"
#include "engine/study/systems.hpp"

#include <nlohmann/json.hpp>

namespace residua::python {
namespace {

using Json = nlohmann::json;

Json pointsOf(const std::vector<TrueResidual>& residuals) {
    Json points = Json::array();
    for (const auto& [iteration, residual] : residuals)
        points.push_back({iteration, residual});
    return points;
}

Json summaryOf(const Run& run) {
    Json fields = Json::array(), frames = Json::array();
    for (const FieldResiduals& field : run.fields)
        fields.push_back({field.name, pointsOf(field.history)});
    for (const auto& frame : run.frames)
        frames.push_back(frame->iteration);
    return {{"method", run.method},
            {"title", runTitle(run)},
            {"producer", run.producer.name},
            {"producer_reason", run.producer.reason},
            {"ranks", run.producer.ranks},
            {"device", run.device.name()},
            {"verdict", verdictName(run.outcome.verdict)},
            {"reason", run.outcome.reason},
            {"remedy", run.outcome.remedy},
            {"iterations", run.iterations},
            {"residual", run.residual},
            {"error_estimate", run.errorEstimate},
            {"tolerance", run.request.settings.tolerance},
            {"seconds", run.setupSeconds + run.solveSeconds},
            {"fields", fields},
            {"frames", frames}};
}

Json summaryOf(const StudySystem& system) {
    const Problem& problem = *system.problem;
    Json summary{{"name", system.name}, {"runs", Json::array()}, {"findings", Json::array()}};
    for (const auto& run : system.runs)
        summary["runs"].push_back(summaryOf(*run));
    for (const Finding& finding : problem.findings) {
        const Index parts = problem.system && problem.system->matrix->isComplex ? 2 : 1;
        std::vector<Index> rows;
        for (const Index row : finding.rows)
            if (rows.empty() || rows.back() != row / parts)
                rows.push_back(row / parts);
        summary["findings"].push_back({{"code", finding.code},
                                       {"severity", severityName(finding.severity)},
                                       {"message", finding.message},
                                       {"remedy", finding.remedy},
                                       {"rows", rows}});
    }
    if (problem.system)
        summary.update({{"unknowns", system.recorded ? system.recorded->unknowns : unknownCount(problem)},
                        {"complex", problem.system->matrix->isComplex},
                        {"kept", !problem.lacksMatrix}});
    if (const auto& recorded = system.recorded)
        summary.update({{"step", recorded->step}, {"newton", recorded->newton}, {"disputed", recorded->isDisputed}});
    return summary;
}

template <class Number>
ArrayView viewOf(const std::vector<Number>& values, std::shared_ptr<const void> owner = {}) {
    return {values.data(), values.size(), std::move(owner)};
}

} // namespace

Json summaryOf(const Study& study) {
    Json systems = Json::array();
    for (const StudySystem* system : systemsOf(study))
        systems.push_back(summaryOf(*system));
    return systems;
}

ArrayView arrayOf(const StudySystem& system, std::string_view name, std::size_t run, std::size_t index) {
    if (name == "labels")
        return viewOf(system.decomposition->components->of);
    const Run& of = *system.runs.at(run);
    if (name == "history")
        return viewOf(of.history);
    if (of.frames.empty())
        return {};
    const auto frame = name == "result" ? resultOf(*system.problem, of) : of.frames.at(index);
    return viewOf(name == "residual" ? frame->residual : frame->solution, frame);
}

} // namespace residua::python
