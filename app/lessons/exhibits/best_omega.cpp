// SOR as ω changes: its iterates, its rate beside Young's curve, its counts and its eigenvalues.

#include "app/lessons/drawing/curves.hpp"
#include "app/lessons/drawing/plane.hpp"
#include "app/lessons/exhibits/of_each_lesson.hpp"
#include "app/ui/wording.hpp"
#include "engine/lessons/numerics/memo.hpp"
#include "engine/lessons/numerics/relaxation.hpp"

#include <fmt/format.h>

#include <cmath>

namespace residua {
namespace {

constexpr double leastOmega = Relaxation::leastOmega;
constexpr int sorColour = 1, theoryColour = 0, shownSweeps = 80;

/// What does not depend on the slider.
struct Landmarks {
    std::shared_ptr<const Run> seidel, best;
    std::vector<QPointF> measuredRates;
};

std::shared_ptr<const Landmarks> landmarksOf(const Relaxation& sor, int side) {
    static Memo<Landmarks> memo;
    return memo.get(std::to_string(side), [&] {
        Landmarks found{sor.solve(1), sor.solve({}), {}};
        for (int tenths = 6; tenths < 20; ++tenths)
            found.measuredRates.emplace_back(tenths / 10.0, sor.measuredRate(tenths / 10.0));
        return found;
    });
}

/// What does not depend on the playback.
struct Trial {
    std::shared_ptr<const Run> run;
    double rate;
};

Trial trialOf(const Relaxation& sor, int side, double omega) {
    static Memo<Trial> memo;
    return *memo.get(fmt::format("{} {}", side, omega),
                     [&] { return Trial{sor.solve(omega), sor.measuredRate(omega)}; });
}

QString omegaText(double omega) {
    return "ω = " + numberText(omega);
}

QString countCaption(const Run& run) {
    return isSuccess(run.outcome.verdict) ? "it takes " + countText(run.iterations, "sweep", "sweeps")
                                          : "it takes over " + countText(run.iterations) + " sweeps";
}

/// The run over Gauss-Seidel's, as far as a few times the best run.
Plot residualPlot(const Landmarks& landmarks, const Run& run, bool withBest) {
    const auto shown = static_cast<std::size_t>(4 * landmarks.best->iterations);
    const auto curve = [&](const Run& of, const QString& label, MethodStyle style) {
        return historyCurve(std::span(of.history).first(std::min(of.history.size(), shown + 1)), label, style);
    };
    Plot plot = residualAxes("Sweep", 100);
    plot.x.to = static_cast<double>(shown);
    plot.curves = {curve(*landmarks.seidel, "Gauss-Seidel", lookOf("gauss-seidel")),
                   curve(run, omegaText(*run.omega), {sorColour})};
    if (withBest)
        plot.curves.insert(plot.curves.begin(), curve(*landmarks.best, "Young's ω", {theoryColour}));
    return plot;
}

Plot youngPlot(const Relaxation& sor, const Landmarks& landmarks, QPointF measured) {
    const double best = *landmarks.best->omega;
    Plot::Curve young{.label = "Young", .colour = theoryColour};
    constexpr int pieces = 60;
    young.points.emplace_back(2, sor.predictedRate(2));
    for (int piece = 0; piece <= pieces; ++piece) { // closer together at the corner, where it is steep
        const double omega = std::lerp(best, leastOmega, std::pow(1.0 * piece / pieces, 2));
        young.points.emplace_back(omega, sor.predictedRate(omega));
    }
    return {.x = {.title = "ω", .from = leastOmega - 0.05, .to = 2.05},
            .y = {.title = "Rate", .from = best < 1.66 ? 0.4 : 0.65, .to = 1.03},
            .curves = {young,
                       {.points = landmarks.measuredRates, .colour = sorColour, .style = Plot::Style::marks},
                       dotAt(measured, sorColour, "measured")},
            .reference = best};
}

Plot countPlot(const Relaxation& sor, int side, const Landmarks& landmarks, const Run& run) {
    static Memo<Sweep> memo;
    const auto sweep = memo.get(std::to_string(side), [&] { return sor.counts(); });
    Plot::Curve counts{.points = {{*landmarks.best->omega, static_cast<double>(landmarks.best->iterations)}},
                       .colour = theoryColour};
    for (const SweepPoint& point : sweep->series.front().points)
        if (isSuccess(point.verdict))
            counts.points.emplace_back(point.value, point.iterations);
    std::ranges::sort(counts.points, {}, &QPointF::x);
    Plot plot{.x = {.title = "ω", .from = leastOmega - 0.05, .to = 2.05},
              .y = {.title = "Sweeps to the tolerance", .logarithmic = true, .counts = true},
              .curves = {counts},
              .reference = landmarks.best->omega};
    if (isSuccess(run.outcome.verdict))
        plot.curves.push_back(dotAt({*run.omega, 1.0 * run.iterations}, sorColour, countText(run.iterations)));
    return plot;
}

Plot profilePlot(const Relaxation& sor, const Landmarks& landmarks, double omega, int sweep, Measures& measures) {
    const std::vector<double> exact = sor.middleRow(landmarks.best->frames.back()->solution);
    const double top = std::ranges::max(exact);
    const auto curve = [&](const std::vector<double>& row, const QString& label, MethodStyle style) {
        Plot::Curve line{{{0, 0}}, {}, style.colour, style.dash};
        for (const double value : row)
            line.points.emplace_back(line.points.size() / (row.size() + 1.0), value / top);
        line.points.emplace_back(1, 0);
        return std::array{line, labelAt(line.points[line.points.size() / 2], style.colour, label)};
    };
    const auto rows = sor.profiles(omega, shownSweeps);
    const std::vector<double> seidel = sor.profiles(1, sweep).back();
    const std::size_t middle = exact.size() / 2;
    measures["reached"] = rows[sweep][middle] / top;
    measures["seidel_reached"] = seidel[middle] / top;
    measures["highest"] = std::ranges::max(rows, {}, [&](const auto& row) { return row[middle]; })[middle] / top;
    Plot plot{.x = {.title = "Across the middle of the square", .from = 0, .to = 1},
              .y = {.title = "Share of the solution's peak", .from = 0, .to = std::max(1.25, 2.3 * omega - 2.5)}};
    for (const auto& pair :
         {curve(exact, "solution", {inkSeries, Qt::DotLine}), curve(seidel, "Gauss-Seidel", lookOf("gauss-seidel")),
          curve(rows[sweep], omegaText(omega), {sorColour})})
        plot.curves.insert(plot.curves.end(), pair.begin(), pair.end());
    return plot;
}

Painting eigenvaluePainting(std::vector<std::complex<double>> values, double omega) {
    return [values = std::move(values), omega](QPainter& painter, QSizeF size, const Theme& theme) {
        const Plane plane(size, 1.1);
        const QPointF origin = plane.placeOf({0, 0});
        const double inner = std::abs(omega - 1) * plane.unit();
        painter.setBrush(Qt::NoBrush);
        painter.setPen(QPen(theme.grid, 1));
        painter.drawLine(QLineF(plane.area().left(), origin.y(), plane.area().right(), origin.y()));
        painter.drawLine(QLineF(origin.x(), plane.area().top(), origin.x(), plane.area().bottom()));
        painter.setPen(QPen(theme.faint, 1));
        painter.drawEllipse(origin, plane.unit(), plane.unit());
        painter.setPen(QPen(theme.series(theoryColour), 1.2, Qt::DashLine));
        painter.drawEllipse(origin, inner, inner);
        painter.setPen(QPen(theme.panel, 0.8));
        painter.setBrush(theme.series(sorColour));
        for (const std::complex<double> value : values)
            painter.drawEllipse(plane.placeOf({value.real(), value.imag()}), 3.6, 3.6);
        plane.paintAxes(painter, "Real part", "Imaginary part", theme);
    };
}

ExhibitOutput showRelaxation(const ExhibitSettings& settings, TaskControl& control) {
    enum View { iterates, rate, counts, eigenvalues };
    const int view = indexOfSetting(settings, "view", {"iterates", "rate", "counts", "eigenvalues"});
    // Each eigenvalue costs a sweep and a row of a dense matrix, so they are those of the smallest grid.
    const int side = view == eigenvalues ? 7 : settings.whole("n");
    const double omega = settings.number("omega");
    const Relaxation sor(side, control);
    const auto landmarks = landmarksOf(sor, side);
    const auto [run, measured] = trialOf(sor, side, omega);
    double worstGap = 0;
    for (const QPointF point : landmarks->measuredRates)
        worstGap = std::max(worstGap, std::abs(point.y() - sor.predictedRate(point.x())));

    ExhibitOutput shown{
        {.subtitle = QString("At %1 %2. Gauss-Seidel takes %3, and Young's ω, %4, takes %5.")
                         .arg(omegaText(omega), countCaption(*run), countText(landmarks->seidel->iterations),
                              numberText(*landmarks->best->omega, 4), countText(landmarks->best->iterations))},
        {{"last", 1.0 * shownSweeps},
         {"h", 1.0 / (side + 1)},
         {"mu", sor.jacobiRate()},
         {"best", *landmarks->best->omega},
         {"rate", measured},
         {"predicted", sor.predictedRate(omega)},
         {"worst_gap", worstGap},
         {"converges", isSuccess(run->outcome.verdict) ? 1.0 : 0.0},
         {"peak", std::ranges::max(run->history)},
         {"sweeps", 1.0 * run->iterations},
         {"seidel_sweeps", 1.0 * landmarks->seidel->iterations},
         {"best_sweeps", 1.0 * landmarks->best->iterations}}};
    std::vector<Pane>& panes = shown.figure.panes;
    const Pane young{youngPlot(sor, *landmarks, {omega, measured}), "What a sweep leaves of the residual", 1.1};
    Plot residuals = residualPlot(*landmarks, *run, view != iterates);
    if (view == iterates) {
        const int sweep = std::clamp(settings.whole("sweep"), 0, shownSweeps);
        residuals.cursor = sweep;
        panes = {{profilePlot(sor, *landmarks, omega, sweep, shown.measures),
                  "After " + countText(sweep, "sweep", "sweeps")},
                 {residuals, "The whole run"}};
    } else if (view == eigenvalues) {
        const std::vector<std::complex<double>> values = sor.eigenvalues(omega);
        shown.measures.insert({{"least_modulus", std::abs(values.front())}, {"radius", std::abs(values.back())}});
        shown.figure.subtitle = QString("On a grid of %1 × %1, the largest modulus is %2. The dashed circle has "
                                        "radius |ω − 1|, the grey one radius 1.")
                                    .arg(QString::number(side), numberText(std::abs(values.back())));
        panes = {{eigenvaluePainting(values, omega), "The eigenvalues of a sweep", 1.1}, young};
    } else {
        panes = {view == rate ? young : Pane{countPlot(sor, side, *landmarks, *run), "The cost of a solve", 1.1},
                 {residuals, "The run"}};
    }
    return shown;
}

} // namespace

std::vector<Exhibit> bestOmegaExhibits() {
    return {{.name = "over-relaxation",
             .defaults = {{{"omega", "1.5"}, {"n", "23"}, {"sweep", "20"}, {"view", "rate"}}},
             .controls = {{"omega", "ω", "The factor by which each update is stretched",
                           Control::Slider{leastOmega, 1.99, 0.01}},
                          {"n", "Grid", "Unknowns along a side", Control::Slider{.stops = {7, 11, 15, 19, 23, 31, 39}}},
                          {"sweep", "Sweep", "Steps through the first sweeps", Control::Playback{"last", 8}}},
             .show = showRelaxation}};
}

} // namespace residua
