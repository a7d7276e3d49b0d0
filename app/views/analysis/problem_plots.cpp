#include "app/views/analysis/problem_plots.hpp"

#include "app/ui/wording.hpp"

#include <cmath>

namespace residua {
namespace {

/// A curve for each method, as yet with no points, which says on how many problems the method failed.
std::vector<Plot::Curve> curvesOfMethods(const Comparison& comparison) {
    std::vector<std::string> names(comparison.methods.size());
    std::ranges::transform(comparison.methods, names.begin(), &Comparison::Method::name);
    std::vector<Plot::Curve> curves;
    for (const MethodStyle style : stylesOf(names)) {
        const std::size_t k = curves.size();
        const QString title = toQt(comparison.methods[k].title);
        const auto hasRun = [&](const Comparison::Row& row) { return row.entries[k].has_value(); };
        const auto runs = std::ranges::count_if(comparison.rows, hasRun);
        const auto failures = std::ranges::count_if(comparison.rows, [&](const Comparison::Row& row) {
            return hasRun(row) && !isSuccess(row.entries[k]->verdict) && row.entries[k]->verdict != Verdict::running;
        });
        const QString remark = failures > 0                         ? QString("failed on %1").arg(failures)
                               : runs < std::ssize(comparison.rows) ? QString("run on %1").arg(runs)
                                                                    : "";
        curves.push_back({.label = title,
                          .colour = style.colour,
                          .dash = style.dash,
                          .key = title,
                          .remark = remark,
                          .isRemarkCommon = true});
    }
    return curves;
}

/// Marks a method that succeeded and has no such cost, as a history without times has none.
void remarkOnEmpty(Plot::Curve& curve) {
    if (curve.points.empty() && !curve.remark.startsWith("failed")) {
        curve.remark = "not measured";
        curve.isRemarkCommon = false;
    }
}

bool hasSeveralSizes(const Comparison& comparison) {
    return std::ranges::any_of(comparison.rows,
                               [&](const auto& row) { return row.unknowns != comparison.rows.front().unknowns; });
}

Comparison sizesOf(const Study& study) {
    Comparison problems = comparisonOf(study);
    const bool isSwept = study.sweep && study.sweep->parameter == SweepParameter::size;
    return hasSeveralSizes(problems) || !isSwept ? problems : comparisonOf(*study.sweep);
}

Figure figureOfProblems(const Study& study, const TitledPlot& titled) {
    return {toQt(studyTitle(study)), titled.title, {{titled.plot}}};
}

} // namespace

TitledPlot sizePlot(const Comparison& comparison, Cost cost) {
    Plot plot;
    plot.x = {.title = "Unknowns", .logarithmic = true, .counts = true};
    plot.y = {.title = cost == Cost::seconds ? "Seconds, with set-up" : "Iterations",
              .logarithmic = true,
              .counts = cost == Cost::iterations};
    plot.curves = curvesOfMethods(comparison);
    for (std::size_t k = 0; k < plot.curves.size(); ++k) {
        Plot::Curve& curve = plot.curves[k];
        curve.marksEveryPoint = true;
        for (const Comparison::Row& row : comparison.rows)
            if (const auto value = row.entries[k] ? row.entries[k]->cost(cost) : std::nullopt)
                curve.points.emplace_back(row.unknowns, *value);
        std::ranges::stable_sort(curve.points, {}, &QPointF::x);
        remarkOnEmpty(curve);
    }
    return {cost == Cost::seconds ? "Time against size" : "Iterations against size", std::move(plot)};
}

TitledPlot profilePlot(const Comparison& comparison, Cost cost) {
    const std::vector<std::vector<double>> ratios = performanceRatios(comparison, cost);
    double largest = 2;
    for (const std::vector<double>& each : ratios)
        largest = std::max(largest, each.empty() ? 1 : each.back());
    const double end = std::pow(largest, 1.15); // so that the last step shows
    Plot plot;
    plot.x = {cost == Cost::seconds ? "Within this factor of the least time"
                                    : "Within this factor of the fewest iterations",
              true, true, 1, end};
    plot.y = {"Share of problems solved", false, false, -0.03, 1.06};
    plot.curves = curvesOfMethods(comparison);
    const double step = 1.0 / static_cast<double>(comparison.rows.size());
    for (std::size_t k = 0; k < plot.curves.size(); ++k) {
        std::vector<QPointF>& points = plot.curves[k].points;
        const auto shareWithin = [&](double factor) {
            return step * static_cast<double>(std::ranges::upper_bound(ratios[k], factor) - ratios[k].begin());
        };
        if (!ratios[k].empty())
            points.emplace_back(1, shareWithin(1));
        for (const double ratio : ratios[k])
            if (const QPointF last = points.back(); ratio > last.x())
                points.insert(points.end(), {{ratio, last.y()}, {ratio, shareWithin(ratio)}});
        if (!points.empty())
            points.emplace_back(end, shareWithin(end));
        remarkOnEmpty(plot.curves[k]);
    }
    return {cost == Cost::seconds ? "Performance profile by time" : "Performance profile by iterations",
            std::move(plot)};
}

bool hasSizeFigure(const Study& study) {
    return hasSeveralSizes(sizesOf(study));
}

Figure iterationsBySizeFigure(const Study& study, TaskControl& /*control*/) {
    return figureOfProblems(study, sizePlot(sizesOf(study), Cost::iterations));
}

Figure timeBySizeFigure(const Study& study, TaskControl& /*control*/) {
    return figureOfProblems(study, sizePlot(sizesOf(study), Cost::seconds));
}

bool hasProfileFigure(const Study& study) {
    return hasComparison(study) && comparisonOf(study).methods.size() > 1;
}

Figure timeProfileFigure(const Study& study, TaskControl& /*control*/) {
    return figureOfProblems(study, profilePlot(comparisonOf(study), Cost::seconds));
}

Figure iterationProfileFigure(const Study& study, TaskControl& /*control*/) {
    return figureOfProblems(study, profilePlot(comparisonOf(study), Cost::iterations));
}

} // namespace residua
