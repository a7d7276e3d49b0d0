// Where a small residual hides a large error, and where a large one hides a small error.

#include "app/lessons/drawing/cell_grid.hpp"
#include "app/lessons/drawing/curves.hpp"
#include "app/lessons/drawing/plane.hpp"
#include "app/lessons/exhibits/of_each_lesson.hpp"
#include "app/lessons/own_curve.hpp"
#include "app/ui/wording.hpp"
#include "engine/lessons/numerics/memo.hpp"
#include "engine/lessons/numerics/true_error.hpp"
#include "kernels/base/vectors.hpp"

#include <cmath>
#include <numbers>

namespace residua {
namespace {

constexpr int residualColour = 0, errorColour = 1, otherColour = 2;
constexpr double guessReach = 4, smallShare = 0.1;
/// The solution is also the eigenvector of the greatest eigenvalue, 1, so that the bound is reached.
constexpr QPointF trueSolution(1.2, 1.6);

struct Guess {
    QPointF x;
    double kappa, residual, error;
};

void paintEllipse(QPainter& painter, QSizeF size, const Guess& guess, const Theme& theme) {
    const Plane plane(size - QSizeF(0, legendHeight), guessReach);
    const double radius = smallShare * std::hypot(trueSolution.x(), trueSolution.y()) * plane.unit();
    painter.save();
    painter.setClipRect(plane.area(), Qt::IntersectClip);
    painter.save();
    painter.translate(plane.placeOf(trueSolution));
    painter.rotate(-std::atan2(trueSolution.y(), trueSolution.x()) * 180 / std::numbers::pi);
    for (const auto& [colour, length] : {std::pair(residualColour, guess.kappa * radius), {errorColour, radius}}) {
        painter.setPen(QPen(theme.series(colour), 1.2));
        painter.setBrush(wash(theme.series(colour), 0.35, theme));
        painter.drawEllipse(QPointF(), radius, length);
    }
    painter.restore();
    painter.setPen(QPen(theme.muted, 1.2, Qt::DashLine));
    painter.drawLine(plane.placeOf(trueSolution), plane.placeOf(guess.x));
    paintNode(painter, plane.placeOf(trueSolution), 2.5, theme.text, Qt::NoPen);
    paintLabel(painter, plane.placeOf(trueSolution) + QPointF(10, -8), Qt::AlignLeft | Qt::AlignBottom, "solution",
               theme.text);
    paintNode(painter, plane.placeOf(guess.x), 6, theme.panel, QPen(theme.accent, 2.5));
    paintLabel(painter, plane.placeOf(guess.x) + QPointF(-8, 8), Qt::AlignRight | Qt::AlignTop, "guess", theme.text);
    painter.restore();
    plane.paintAxes(painter, "$x_1$", "$x_2$", theme);
    paintLegend(painter, size,
                {{wash(theme.series(residualColour), 0.5, theme), "residual within " + percentText(smallShare)},
                 {wash(theme.series(errorColour), 0.5, theme), "error within " + percentText(smallShare)}},
                theme);
}

void paintReadings(QPainter& painter, QSizeF size, const Guess& guess, const Theme& theme) {
    QPointF at(size.width() / 2, size.height() / 2 - 90);
    for (const auto& [name, share, colour] : {std::tuple("Relative residual", guess.residual, residualColour),
                                              {"Relative error", guess.error, errorColour}}) {
        paintLabel(painter, at, Qt::AlignCenter, name, theme.muted, themeFont(14));
        paintLabel(painter, at + QPointF(0, 32), Qt::AlignCenter, percentText(share), theme.series(colour),
                   themeFont(30, QFont::Medium));
        at.ry() += 100;
    }
}

ExhibitOutput showEllipse(const ExhibitSettings& settings, TaskControl& /*control*/) {
    Guess guess{{settings.number("x1"), settings.number("x2")}, settings.number("kappa"), 0, 0};
    const QPointF error = guess.x - trueSolution, weak(-trueSolution.y(), trueSolution.x());
    const double squared = QPointF::dotProduct(trueSolution, trueSolution);
    const double strongPart = QPointF::dotProduct(error, trueSolution) / squared;
    const double weakPart = QPointF::dotProduct(error, weak) / squared;
    guess.error = std::hypot(strongPart, weakPart);
    guess.residual = std::hypot(strongPart, weakPart / guess.kappa);
    const auto painting = [&](auto paint) -> Painting {
        return [=](QPainter& painter, QSizeF size, const Theme& theme) { paint(painter, size, guess, theme); };
    };
    return {{.subtitle = guess.error < 1e-9
                             ? "The guess is the solution."
                             : QString("The error is %1 times the residual, and κ is %2.")
                                   .arg(numberText(guess.error / guess.residual), numberText(guess.kappa)),
             .panes = {{painting(paintEllipse), {}, 2.4}, {painting(paintReadings)}}},
            {{"residual", guess.residual}, {"error", guess.error}}};
}

void dragGuess(const Pointer& pointer, ExhibitSettings& settings) {
    const QPointF x = Plane(pointer.size - QSizeF(0, legendHeight), guessReach).pointAt(pointer.at);
    if (pointer.pane == 0)
        for (const auto& [name, value] : {std::pair("x1", x.x()), {"x2", x.y()}})
            settings.set(name, std::round(20 * std::clamp(value, -guessReach, guessReach)) / 20 + 0.0);
}

Pane solutionsPane(const TitledField& stopped, const TitledField& reference) {
    return {Painting([fields = std::array{stopped, reference}](QPainter& painter, QSizeF size, const Theme& theme) {
        paintColumn(painter, size, fields, {.to = std::ranges::max(fields[1].values)}, theme);
    })};
}

ExhibitOutput showMisleading(const ExhibitSettings& settings, TaskControl& control) {
    const double factor = std::pow(10, settings.number("power"));
    const auto system =
        indexOfSetting(settings, "system", {"plates", "penalty"}) == 0 ? twoPlates(factor) : penalisedPlate(factor);
    const RunWithError run = runWithError(*system, control);
    const std::size_t end = run.residuals.size() - 1;
    const auto stopOf = [&](const std::vector<double>& history) {
        return std::isnan(firstBelow(history)) ? end : static_cast<std::size_t>(firstBelow(history));
    };
    enum Rule { byResidual, byScaled, byEstimate };
    const int rule = indexOfSetting(settings, "rule", {"residual", "scaled", "estimate"});
    const std::size_t stop = rule == byEstimate ? end : stopOf(rule == byScaled ? run.scaledResiduals : run.residuals);

    Plot plot = residualAxes("Iteration");
    plot.y = {.title = "Relative size", .logarithmic = true, .from = 1e-18, .to = 100};
    plot.x.to = stop < 100 ? 100 : 150;
    plot.cursor = stop;
    plot.curves = {historyCurve(run.residuals, "residual", {residualColour}),
                   historyCurve(run.errors, "true error", {errorColour})};
    if (rule == byScaled)
        plot.curves.push_back(historyCurve(run.scaledResiduals, "scaled residual", {otherColour}));
    if (rule == byEstimate) {
        Plot::Curve& marks = plot.curves.emplace_back(
            Plot::Curve{.label = "estimated error", .colour = otherColour, .style = Plot::Style::marks});
        for (const EstimatedError& estimate : run.iterates.record.heldBackBy)
            marks.points.emplace_back(estimate.iteration, estimate.error);
    }
    const QString caption = QString("The run stops after %1, with a residual of %2 and an error of %3.")
                                .arg(countText(static_cast<std::int64_t>(stop), "iteration", "iterations"),
                                     numberText(run.residuals[stop], 2), percentText(run.errors[stop]));
    return {{.subtitle = caption,
             .panes = {solutionsPane({"Where it stops", run.iterates.x[stop]}, {"The solution", run.exact}),
                       {plot, {}, 2}}},
            {{"stop", 1.0 * stop},
             {"residual", run.residuals[stop]},
             {"error", run.errors[stop]},
             {"converges", isSuccess(run.iterates.record.outcome.verdict) ? 1.0 : 0.0},
             {"solution_size", normOf(run.exact)}},
            system};
}

ExhibitOutput showEnough(const ExhibitSettings& settings, TaskControl& control) {
    static Memo<DiscretisedRun> memo;
    const auto run = memo.get(settings.text("cells"), [&] { return runOnTriangles(settings.whole("cells"), control); });
    const bool estimates = settings.isOn("estimate");
    const auto byFloor = static_cast<std::size_t>(firstBelow(run->residuals, run->summary.residualFloor));
    const std::size_t end = run->residuals.size() - 1, stop = estimates ? byFloor : run->enough;

    Plot plot = residualAxes("Iteration");
    plot.y.title = "Relative size";
    plot.x.to = 1.3 * static_cast<double>(end); // room for the labels
    plot.cursor = stop;
    plot.curves = {historyCurve(run->residuals, "residual", {residualColour}),
                   historyCurve(run->solverErrors, "solver's error", {errorColour}),
                   historyCurve(run->totalErrors, "total error", {otherColour})};
    if (estimates)
        plot.levels.push_back({run->summary.residualFloor, "discretisation"});
    const QString caption =
        estimates ? QString("The discretisation error is estimated at %1, and is %2. The residual passes %3 at "
                            "iteration %4 of %5.")
                        .arg(percentText(run->summary.error), percentText(run->discretisationError),
                             numberText(run->summary.residualFloor, 2))
                        .arg(byFloor)
                        .arg(end)
                  : QString("The total error is %1% after %2 iterations, and %3% after %4.")
                        .arg(numberText(100 * run->totalErrors[run->enough]), QString::number(run->enough),
                             numberText(100 * run->totalErrors.back()), QString::number(end));
    return {{.subtitle = caption,
             .panes = {solutionsPane({QString("Iteration %1").arg(stop), run->x[stop]},
                                     {QString("Iteration %1").arg(end), run->x[end]}),
                       {plot, {}, 2}}},
            {{"iterations", 1.0 * end},
             {"enough", 1.0 * run->enough},
             {"total_at_enough", run->totalErrors[run->enough]},
             {"total_at_floor", run->totalErrors[byFloor]},
             {"solver_at_enough", run->solverErrors[run->enough]},
             {"total", run->totalErrors.back()},
             {"discretisation", run->discretisationError},
             {"estimated", run->summary.error},
             {"floor", run->summary.residualFloor},
             {"by_floor", 1.0 * byFloor}},
            run->system};
}

} // namespace

std::vector<Exhibit> residualAndErrorExhibits() {
    const Control::Slider place{-guessReach, guessReach, 0.05};
    return {{.name = "residual-ellipse",
             .defaults = {{{"kappa", "20"}, {"x1", "-1.2"}, {"x2", "3.4"}}},
             .controls = {{"kappa", "κ", "The condition number", Control::Slider{.stops = {1, 2, 5, 10, 20, 50, 100}}},
                          {"x1", "Guess x₁", "Where the guess lies", place},
                          {"x2", "Guess x₂", "Where the guess lies", place}},
             .show = showEllipse,
             .point = dragGuess},
            openToOwnMethod(
                {.name = "misleading-residual",
                 .defaults = {{{"system", "penalty"}, {"power", "12"}, {"rule", "residual"}}},
                 .controls = {{"power", "Power of ten", "Of the factor, or of the penalty", Control::Slider{0, 14, 1}},
                              {"rule", "Stop by", "What must be small for the run to stop",
                               Control::Choice{{{"residual", "Residual"},
                                                {"scaled", "Scaled residual"},
                                                {"estimate", "Estimated error"}}}}},
                 .show = showMisleading}),
            openToOwnMethod({.name = "when-to-stop",
                             .defaults = {{{"cells", "32"}, {"estimate", "off"}}},
                             .controls = {{"cells", "Cells a side", "How fine the mesh is",
                                           Control::Slider{.stops = {8, 12, 16, 24, 32, 48, 64}}},
                                          {"estimate", "Estimate",
                                           "Stops by what can be known without the true solution", Control::Switch{}}},
                             .show = showEnough})};
}

} // namespace residua
