#include "app/render/charts/convergence.hpp"

#include "app/ui/wording.hpp"
#include "engine/analysis/predictions.hpp"
#include "engine/report/model_text.hpp"
#include "engine/report/run_style.hpp"
#include "engine/study/imported_runs.hpp"
#include "kernels/solvers/accuracy.hpp"
#include "kernels/solvers/solver_spec.hpp"

#include <QPainter>

#include <algorithm>
#include <array>
#include <cmath>

namespace residua {
namespace {

constexpr const char *residualTitle = "Relative residual", *errorAimLabel = "aim for the error";

std::vector<MethodStyle> withPens(const std::vector<RunStyle>& plain) {
    std::vector<MethodStyle> styles;
    styles.reserve(plain.size());
    for (const RunStyle style : plain)
        styles.push_back({style.colour, static_cast<Qt::PenStyle>(style.dash)});
    return styles;
}

RaceScale plainScale(const Run& run, RaceMeasure measure) {
    if (measure == RaceMeasure::seconds)
        return {run.setupSeconds, run.solveSeconds / static_cast<double>(std::max<std::int64_t>(1, run.iterations))};
    return {0, measure == RaceMeasure::products ? run.cost.products
               : measure == RaceMeasure::bytes  ? run.cost.bytes
                                                : 1};
}

struct Unit {
    double size;
    const char* title;
};

Unit unitOf(const Runs& runs, RaceMeasure measure) {
    double longest = 0;
    for (const auto& run : runs)
        longest = std::max(longest, plainScale(*run, measure).at(static_cast<double>(run->iterations)));
    if (measure == RaceMeasure::seconds)
        return longest < 2 ? Unit{1e-3, "Milliseconds, with set-up"} : Unit{1, "Seconds, with set-up"};
    if (measure == RaceMeasure::bytes)
        return longest < 2e9 ? Unit{1e6, "Megabytes moved"} : Unit{1e9, "Gigabytes moved"};
    return {1, measure == RaceMeasure::products ? "Matrix products" : "Iteration"};
}

/// The axis along which the runs race, and where the longest ends.
std::pair<Plot::Axis, double> raceAxis(const Runs& runs, IterationAxis choice, RaceMeasure measure) {
    const std::vector<RaceScale> scales = raceScales(runs, measure);
    double shortest = HUGE_VAL, longest = 0, firstStep = HUGE_VAL;
    std::int64_t mostIterations = 0;
    for (std::size_t k = 0; k < runs.size(); ++k) {
        if (const double end = scales[k].at(static_cast<double>(runs[k]->iterations));
            runs[k]->iterations > 0 && scales[k].each > 0) {
            shortest = std::min(shortest, end);
            longest = std::max(longest, end);
            firstStep = std::min(firstStep, scales[k].start > 0 ? scales[k].start / 2 : scales[k].each);
            mostIterations = std::max(mostIterations, runs[k]->iterations);
        }
    }
    Plot::Axis axis;
    axis.logarithmic = choice == IterationAxis::automatic ? needsLogarithmicAxis(mostIterations, shortest, longest)
                                                          : choice == IterationAxis::logarithmic;
    axis.title = QString(unitOf(runs, measure).title) + (axis.logarithmic ? " (logarithmic)" : "");
    axis.counts = measure == RaceMeasure::iterations || measure == RaceMeasure::products;
    axis.from = !axis.logarithmic ? 0 : axis.counts || longest == 0 ? 1 : firstStep;
    return {axis, longest};
}

/// Adds a faint line for what theory says of a run, as far as the tolerance or a little past the other curves.
void addPrediction(Plot& plot, const Run& run, const Prediction& prediction, MethodStyle style, double lastIteration,
                   const QString& owner) {
    constexpr int pieces = 60;
    const double first = run.history.front();
    const double last = std::min(prediction.iterationsToFall(run.request.settings.tolerance / first),
                                 std::max(lastIteration, 2.5 * static_cast<double>(run.iterations)));
    Plot::Curve curve{{}, (prediction.isBound ? "bound" : "predicted") + owner, style.colour, style.dash};
    curve.faint = true;
    for (int piece = 0; piece <= pieces; ++piece) {
        const double share = 1.0 * piece / pieces;
        const double iteration = plot.x.logarithmic ? std::pow(last, share) : last * share;
        curve.points.emplace_back(iteration, first * prediction.factor * std::pow(prediction.rate, iteration));
    }
    plot.curves.push_back(std::move(curve));
}

/// Whether the eye can tell a true residual from the run's own estimate.
bool partsFromCurve(const Run& run, const TrueResidual& known) {
    constexpr double visibleFactor = 1.5;
    return known.iteration < std::ssize(run.history) &&
           std::abs(std::log(run.history[known.iteration] / known.residual)) > std::log(visibleFactor);
}

bool partsFromTruth(const Run& run) {
    return run.request.settings.traceTrueResidual &&
           std::ranges::any_of(run.trueResiduals, std::bind_front(partsFromCurve, std::cref(run)));
}

/// Adds a run's true residuals after its curve: as a thin line where they were traced, else as marks. In a crowd only
/// the last is marked, and those that part from the curve.
void addTrueResiduals(Plot& plot, const Run& run, int colour, bool isCrowded) {
    constexpr std::size_t mostMarks = 24, mostPoints = 800;
    const std::vector<TrueResidual>& known = run.trueResiduals;
    const bool traced = run.request.settings.traceTrueResidual;
    Plot::Curve& curve = plot.curves.emplace_back();
    curve.colour = colour;
    curve.style = traced ? Plot::Style::line : Plot::Style::marks;
    curve.width = 0.9;
    curve.label = partsFromTruth(run) ? "true" : "";
    const std::size_t stride = 1 + known.size() / (traced ? mostPoints : mostMarks);
    for (std::size_t k = 0; k < known.size(); ++k)
        if ((k + 1 == known.size() || (k % stride == 0 && (traced || !isCrowded || partsFromCurve(run, known[k])))) &&
            (traced || known[k].iteration > 0))
            curve.points.emplace_back(known[k].iteration, known[k].residual);
    // A run that has converged ends at its last ring, which may lie well below its estimate.
    if (!traced && isSuccess(run.outcome.verdict) && !curve.points.empty() && curve.points.back().y() > 0)
        std::swap(curve.label, plot.curves[plot.curves.size() - 2].label);
}

/// Adds the estimated error of a run that goes on for its sake.
void addEstimatedError(Plot& plot, const Run& run, int colour) {
    Plot::Curve curve{.label = estimatedErrorKind,
                      .colour = colour,
                      .dash = Qt::DotLine,
                      .width = 1.2,
                      .kind = estimatedErrorKind,
                      .marksEveryPoint = run.heldBackBy.size() <= 3};
    for (const EstimatedError& estimate : run.heldBackBy)
        curve.points.emplace_back(estimate.iteration, estimate.error);
    plot.curves.push_back(std::move(curve));
}

/// Adds a thin curve for each field of a run. Of many fields, those that end highest are drawn.
void addFieldResiduals(Plot& plot, const Run& run, int colour) {
    constexpr std::array dashes{Qt::SolidLine, Qt::DashLine, Qt::DotLine, Qt::DashDotLine};
    std::vector<Plot::Curve> curves;
    for (const FieldResiduals& field : run.fields) {
        Plot::Curve curve{.label = toQt(field.name), .colour = colour, .width = 1};
        for (const TrueResidual& known : field.history)
            if (known.residual > 0)
                curve.points.emplace_back(known.iteration, known.residual);
        if (!curve.points.empty())
            curves.push_back(std::move(curve));
    }
    while (curves.size() > dashes.size())
        curves.erase(std::ranges::min_element(curves, {}, [](const auto& curve) { return curve.points.back().y(); }));
    for (std::size_t k = 0; k < curves.size(); ++k) {
        curves[k].dash = dashes[k];
        plot.curves.push_back(std::move(curves[k]));
    }
}

/// Sets the range of the residuals. A curve that blows up, or drops to nothing, leaves the chart rather than flatten
/// the others.
void limitRange(Plot& plot, const Runs& runs, double tolerance) {
    double most = 1, least = tolerance;
    for (const auto& run : runs) {
        const std::vector<double>& history = run->history;
        const auto first = std::ranges::find_if(history, [](double residual) { return std::isfinite(residual); });
        if (first == history.end())
            continue;
        const double ceiling = std::max(1.0, *first) * (run->outcome.verdict == Verdict::diverged ? 1e3 : 1e16);
        for (const double residual : history) {
            most = residual > most ? std::min(residual, std::max(most, ceiling)) : most;
            least = residual > 0 && residual < least ? residual : least;
        }
    }
    const double top = std::min(std::log10(most), 280.0),
                 bottom = std::max(std::log10(least), std::log10(tolerance) - 9);
    const double roomForLabels = 0.18 * (top - std::log10(tolerance));
    plot.y.to = std::pow(10, top + 0.5);
    plot.y.from = std::pow(10, std::min(bottom - 0.5, std::log10(tolerance) - roomForLabels));
    plot.cutsCurves = true;
}

} // namespace

std::vector<MethodStyle> stylesOf(std::span<const std::string> methods) {
    return withPens(runStyles(methods));
}

std::vector<MethodStyle> stylesOf(const Runs& runs) {
    return withPens(runStyles(runs));
}

QIcon swatchOf(MethodStyle style) {
    constexpr int size = 16, sharpness = 4;
    QPixmap picture(size * sharpness, size * sharpness);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.scale(sharpness, sharpness);
    QPen pen(theme().series(style.colour), 3, style.dash, Qt::FlatCap);
    if (QList<qreal> dashes = pen.dashPattern(); !dashes.empty()) {
        for (qreal& length : dashes)
            length = length > 2 ? 2 : 0.67;
        pen.setDashPattern(dashes);
    }
    painter.setPen(pen);
    painter.drawLine(QPointF(0, size / 2.0 + 0.5), QPointF(size, size / 2.0 + 0.5));
    painter.end();
    QIcon icon(picture);
    icon.addPixmap(picture, QIcon::Selected);
    return icon;
}

QString titleOf(const RunRequest& request) {
    return toQt(requestTitle(request));
}

QString titleOf(const Run& run) {
    return toQt(runTitle(run));
}

std::vector<RaceScale> raceScales(const Runs& runs, RaceMeasure measure) {
    const double unit = unitOf(runs, measure).size;
    std::vector<RaceScale> scales;
    for (const auto& run : runs) {
        const RaceScale plain = plainScale(*run, measure);
        scales.push_back({plain.start / unit, plain.each / unit});
    }
    return scales;
}

void addDiscretisationLevel(Plot& plot, const ModelSummary& summary) {
    // So near to another level that their labels would meet, it says nothing new.
    const double decades = std::log10(*plot.y.to / *plot.y.from);
    const auto isNear = [&](const Plot::Level& other) {
        return std::abs(std::log10(other.y / summary.residualFloor)) < 0.06 * decades;
    };
    if (summary.error > 1e-6 && summary.residualFloor > *plot.y.from && summary.residualFloor < *plot.y.to &&
        std::ranges::none_of(plot.levels, isNear))
        plot.levels.push_back({summary.residualFloor, toQt("discretisation error " + formatShare(summary.error))});
}

void dropUnusedErrorAim(Plot& plot) {
    if (std::ranges::count(plot.curves, estimatedErrorKind, &Plot::Curve::kind) == 0 &&
        std::erase_if(plot.levels, [](const Plot::Level& level) { return level.label == errorAimLabel; }) > 0)
        plot.y.title = residualTitle;
}

Plot convergencePlot(const Runs& runs, IterationAxis axis, std::optional<std::size_t> emphasised, RaceMeasure measure,
                     const Spectra* spectra) {
    Plot plot;
    double longest = 0;
    std::tie(plot.x, longest) = raceAxis(runs, axis, measure);
    plot.y.title = residualTitle;
    plot.y.logarithmic = true;
    plot.rings = "true residual";

    const std::vector<MethodStyle> styles = stylesOf(runs);
    const std::vector<RaceScale> scales = raceScales(runs, measure);
    const std::vector<std::string> titles = distinctTitles(runs);
    std::vector<Plot::Curve> setUps;
    double farthest = 0;
    for (std::size_t k = 0; k < runs.size(); ++k) {
        const Run& run = *runs[k];
        const QString title = toQt(titles[k]), remark = toQt(failureRemark(run));
        if (scales[k].each == 0) { // for a legend to name
            plot.curves.push_back({.label = title, .key = title, .remark = remark.isEmpty() ? "not measured" : remark});
            continue;
        }
        const std::size_t firstCurve = plot.curves.size();
        const SolverTraits traits = run.solver.traits();
        const bool twoCurves = traits.krylov && partsFromTruth(run);
        const QString label = title + (!twoCurves ? "" : traits.boundsResidual ? " bound" : " recurrence");
        plot.curves.push_back({thinned(run.history, plot.x.logarithmic), label, styles[k].colour, styles[k].dash,
                               Plot::Style::line, k == emphasised ? 2.6 : 1.8});
        plot.curves.back().remark = remark;
        if (traits.krylov || !run.request.settings.traceTrueResidual)
            addTrueResiduals(plot, run, styles[k].colour, runs.size() > 3);
        if (k == emphasised || runs.size() == 1)
            addFieldResiduals(plot, run, styles[k].colour);
        if (!run.heldBackBy.empty())
            addEstimatedError(plot, run, styles[k].colour);
        if (const auto prediction = spectra != nullptr ? predict(*spectra, run) : std::nullopt;
            prediction && run.iterations > 0)
            addPrediction(plot, run, *prediction, styles[k], (longest - scales[k].start) / scales[k].each,
                          runs.size() > 1 && !emphasised ? " for " + title : "");
        for (Plot::Curve& curve : std::span(plot.curves).subspan(firstCurve)) {
            curve.key = title;
            for (QPointF& point : curve.points) {
                point.setX(scales[k].at(point.x()));
                farthest = std::max(farthest, point.x());
            }
        }
        if (scales[k].start > 0 && !run.history.empty())
            setUps.push_back({.points = {{*plot.x.from, run.history.front()}, {scales[k].start, run.history.front()}},
                              .colour = styles[k].colour,
                              .width = 4,
                              .faint = true,
                              .key = title});
    }
    // The longest goes underneath, so that each one's end shows.
    std::ranges::sort(setUps, std::greater(), [](const Plot::Curve& curve) { return curve.points.back().x(); });
    if (!setUps.empty() && (plot.x.logarithmic || setUps.front().points.back().x() > longest / 8))
        setUps.push_back({.points = {setUps.front().points.back()},
                          .label = "set-up",
                          .colour = setUps.front().colour,
                          .faint = true});
    plot.curves.insert(plot.curves.begin(), setUps.begin(), setUps.end());
    if (plot.x.counts && farthest < 10)
        plot.x.to = 10;
    const double tolerance = toleranceOf(runs);
    plot.levels.push_back({tolerance, "tolerance"});
    if (std::ranges::any_of(runs, [](const auto& run) { return !run->heldBackBy.empty(); })) {
        plot.y.title += " and error";
        plot.levels.push_back({errorAim(tolerance), errorAimLabel});
    }
    limitRange(plot, runs, tolerance);
    return plot;
}

} // namespace residua
