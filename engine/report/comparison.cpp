#include "engine/report/comparison.hpp"

#include "engine/analysis/sweep.hpp"
#include "engine/base/text.hpp"
#include "engine/report/matrix_summary.hpp"
#include "engine/report/run_style.hpp"
#include "engine/report/run_text.hpp"
#include "engine/study/recording/recorded_solve.hpp"
#include "engine/study/systems.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace residua {
namespace {

bool isCompared(const StudySystem* system) {
    return !system->runs.empty() && !isHistoryOnly(*system);
}

/// A method that a row has twice is two methods.
void enter(Comparison& comparison, Comparison::Row& row, Comparison::Method method, Comparison::Entry entry) {
    const std::string title = method.title;
    for (int copy = 2;; ++copy) {
        auto& methods = comparison.methods;
        const std::size_t column =
            std::ranges::find(methods, method.title, &Comparison::Method::title) - methods.begin();
        if (column == methods.size())
            methods.push_back(method);
        row.entries.resize(methods.size());
        if (!row.entries[column]) {
            row.entries[column] = entry;
            return;
        }
        method.title = numberedTitle(title, copy);
    }
}

Comparison completed(Comparison comparison) {
    for (Comparison::Row& row : comparison.rows)
        row.entries.resize(comparison.methods.size());
    return comparison;
}

} // namespace

std::optional<double> Comparison::Entry::cost(Cost kind) const {
    if (!isSuccess(verdict) || (kind == Cost::seconds && !(seconds > 0)))
        return std::nullopt;
    return kind == Cost::seconds ? seconds : std::max(1.0, static_cast<double>(iterations));
}

bool hasComparison(const Study& study) {
    return std::ranges::count_if(systemsOf(study), isCompared) > 1;
}

Comparison comparisonOf(const Study& study) {
    Comparison comparison;
    const std::vector<const StudySystem*> systems = systemsOf(study);
    for (std::size_t k = 0; k < systems.size(); ++k) {
        if (!isCompared(systems[k]))
            continue;
        Comparison::Row row{validUtf8(systemTitle(*systems[k], k)), unknownCount(*systems[k]->problem), {}};
        for (const auto& run : systems[k]->runs)
            enter(comparison, row,
                  {run->solver.traits().foreign ? runTitle(*run) : requestTitle(run->request), styleNameOf(*run)},
                  {run->outcome.verdict, run->iterations, run->setupSeconds + run->solveSeconds});
        comparison.rows.push_back(std::move(row));
    }
    return completed(std::move(comparison));
}

Comparison comparisonOf(const Sweep& sweep) {
    Comparison comparison;
    for (const SweepSeries& series : sweep.series) {
        for (std::size_t k = 0; const SweepPoint& point : series.points) {
            if (k == comparison.rows.size())
                comparison.rows.push_back({"", std::llround(point.value), {}});
            enter(comparison, comparison.rows[k++], {requestTitle(series.request), series.request.solver.name()},
                  {point.verdict, point.iterations, point.seconds});
        }
    }
    return completed(std::move(comparison));
}

std::vector<std::vector<std::string>> comparisonCells(const Comparison& comparison, std::optional<Cost> cost) {
    const auto cellOf = [&](const std::optional<Comparison::Entry>& entry) {
        if (!entry || !isSuccess(entry->verdict))
            return std::string(entry ? verdictName(entry->verdict) : "–");
        const std::string iterations = formatCount(entry->iterations);
        const std::string time = entry->seconds > 0 ? formatSeconds(entry->seconds) : "–";
        return !cost ? fmt::format("{} ({})", iterations, time) : cost == Cost::seconds ? time : iterations;
    };
    std::vector<std::vector<std::string>> rows{{"Problem", "Unknowns"}};
    std::ranges::transform(comparison.methods, std::back_inserter(rows[0]), &Comparison::Method::title);
    for (const Comparison::Row& row : comparison.rows) {
        rows.push_back({row.title, formatCount(row.unknowns)});
        std::ranges::transform(row.entries, std::back_inserter(rows.back()), cellOf);
    }
    return rows;
}

std::vector<std::vector<double>> performanceRatios(const Comparison& comparison, Cost cost) {
    std::vector<std::vector<double>> ratios(comparison.methods.size());
    const auto costOf = [&](const std::optional<Comparison::Entry>& entry) {
        return entry ? entry->cost(cost).value_or(HUGE_VAL) : HUGE_VAL;
    };
    for (const Comparison::Row& row : comparison.rows) {
        const double least = costOf(std::ranges::min(row.entries, {}, costOf));
        for (std::size_t k = 0; k < ratios.size(); ++k)
            if (const double own = costOf(row.entries[k]); std::isfinite(own))
                ratios[k].push_back(own / least);
    }
    for (std::vector<double>& each : ratios)
        std::ranges::sort(each);
    return ratios;
}

bool hasSeveralInputs(const Study& study) {
    return std::ranges::any_of(systemsOf(study), [&](const StudySystem* system) {
        return system->problem->input->source != study.problem->input->source;
    });
}

std::string studyTitle(const Study& study) {
    return hasSeveralInputs(study) ? counted(static_cast<std::int64_t>(systemCount(study)), "problem")
                                   : study.problem->input->name;
}

void addProblems(Study& study, Study other) {
    const std::size_t selected = selectedSystem(study);
    std::vector<StudySystem> systems = takeSystems(study);
    std::ranges::move(takeSystems(other), std::back_inserter(systems));
    std::set<std::string> taken;
    for (StudySystem& system : systems) {
        const std::string& input = system.problem->input->name;
        const std::string name = system.name.starts_with(input) ? system.name
                                 : system.name.empty()          ? input
                                                                : fmt::format("{}: {}", input, system.name);
        system.name = name;
        for (int copy = 2; !taken.insert(system.name).second; ++copy)
            system.name = numberedTitle(name, copy);
    }
    setSystems(study, std::move(systems), selected);
}

} // namespace residua
