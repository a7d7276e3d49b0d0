// BiCGSTAB's curve beside QMRCGSTAB's, as a flow grows stronger.

#include "app/lessons/drawing/cell_grid.hpp"
#include "app/lessons/drawing/curves.hpp"
#include "app/lessons/exhibits/of_each_lesson.hpp"
#include "app/lessons/exhibits/preconditioner_choice.hpp"
#include "app/lessons/own_curve.hpp"
#include "app/ui/wording.hpp"
#include "engine/lessons/numerics/convection.hpp"
#include "engine/lessons/numerics/memo.hpp"
#include "engine/lessons/numerics/model_problem.hpp"

#include <cmath>

namespace residua {
namespace {

constexpr std::array flows{0.0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 4.0, 5.0};
constexpr double highestShown = 3e6;

Painting flowPainting(const FlowSolve& solve, double peclet) {
    const TitledField field{"The solution", solve.solution};
    return [field, peclet](QPainter& painter, QSizeF size, const Theme& theme) {
        const CellGrid grid = field.paint(painter, QRectF({}, size), {.to = std::ranges::max(field.values)}, theme);
        const double length = 3.4 * std::sqrt(peclet / (1 + peclet));
        for (int row = 0; row < 4; ++row) {
            for (int column = 0; column < 4; ++column) {
                const QPointF middle = QPointF(column + 0.5, row + 0.5) * flowSide / 4, half(length / 2, length / 2);
                paintArrow(painter, grid.placeOf(middle - half), grid.placeOf(middle + half), Qt::white, 1.6);
            }
        }
    };
}

/// The highest residual of each method, for every flow.
Plot peakPlot(const std::string& preconditioner, double peclet, TaskControl& control) {
    static Memo<std::vector<Plot::Curve>> memo;
    const auto curves = memo.get(preconditioner, [&] {
        std::vector<Plot::Curve> both;
        for (const std::string method : {"bicgstab", "qmrcgstab"}) {
            Plot::Curve& curve = both.emplace_back(Plot::Curve{.colour = lookOf(method).colour});
            for (const double flow : flows) {
                const FlowSolve solve = solveFlow(flow, preconditioned(method, preconditioner), control);
                curve.points.emplace_back(flow, std::ranges::max(solve.residuals));
                curve.label = toQt(solve.title);
            }
        }
        return both;
    });
    return {.x = {.title = "Strength of the flow, P", .from = 0, .to = flows.back()},
            .y = {.title = "Highest residual of the run", .logarithmic = true, .from = 0.1, .to = highestShown},
            .curves = *curves,
            .cursor = peclet};
}

QString outcomeText(const FlowSolve& solve) {
    const SolveRecord& run = solve.record;
    if (!isSuccess(run.outcome.verdict))
        return QString("%1 has not converged after %2 iterations.").arg(toQt(solve.title)).arg(run.iterations);
    const double peak = std::ranges::max(solve.residuals);
    return toQt(solve.title) + " takes " + countText(run.iterations, "iteration", "iterations") +
           (peak > 1.05 ? ", and peaks at " + numberText(peak, 2) + "." : ".");
}

ExhibitOutput showFlow(const ExhibitSettings& settings, TaskControl& control) {
    const double peclet = settings.number("flow");
    const std::string preconditioner = preconditionerIn(settings);
    ExhibitOutput shown;
    Plot plot = residualAxes("Iteration", highestShown);
    plot.x.to = 100;
    plot.y.title = "True relative residual";
    const auto add = [&](const std::string& method, const std::string& prefix, bool drawn) {
        FlowSolve solve = solveFlow(peclet, preconditioned(method, preconditioner), control);
        shown.measures.insert({{prefix + "iterations", 1.0 * solve.record.iterations},
                               {prefix + "converges", isSuccess(solve.record.outcome.verdict) ? 1.0 : 0.0},
                               {prefix + "products", solve.record.cost.products},
                               {prefix + "peak", std::ranges::max(solve.residuals)},
                               {prefix + "least", std::ranges::min(solve.residuals)},
                               {prefix + "rises", 1.0 * solve.rises()},
                               {prefix + "jump", solve.worstJump()}});
        if (drawn) {
            plot.curves.push_back(historyCurve(solve.residuals, toQt(solve.title), {lookOf(method).colour}));
            shown.figure.subtitle += (shown.figure.subtitle.isEmpty() ? "" : " ") + outcomeText(solve);
        }
        return solve;
    };
    if (settings.isOn("cg"))
        add("cg", "cg_", true);
    add("bicgstab", "bi_", settings.isOn("bicgstab"));
    const FlowSolve smooth = add("qmrcgstab", "qmr_", settings.isOn("qmrcgstab"));
    shown.measures["bound_share"] = smooth.shareOfEstimate();
    if (settings.isOn("bound"))
        plot.curves.push_back(historyCurve(smooth.record.history, "bound", {inkSeries, Qt::DashLine}));
    if (plot.curves.empty())
        shown.figure.subtitle = "No method is switched on.";

    const bool peaks = indexOfSetting(settings, "view", {"field", "peaks"}) == 1;
    shown.figure.panes = {{plot, {}, peaks ? 1.15 : 1.8}};
    shown.figure.panes.push_back(peaks ? Pane{peakPlot(preconditioner, peclet, control)}
                                       : Pane{flowPainting(smooth, peclet)});
    shown.raced = peaks ? nullptr : smooth.system;
    return shown;
}

} // namespace

std::vector<Exhibit> smoothingBicgstabExhibits() {
    return {openToOwnMethod(
        {.name = "flow",
         .defaults = {{{"flow", "0.3"},
                       {"cg", "off"},
                       {"bicgstab", "on"},
                       {"qmrcgstab", "on"},
                       {"bound", "off"},
                       {"preconditioner", "none"},
                       {"view", "field"}}},
         .controls = {{"flow", "Flow P", "Convection over diffusion, across one cell",
                       Control::Slider{.stops = {flows.begin(), flows.end()}}},
                      {"cg", "CG", "Runs it even though the matrix is not symmetric", Control::Switch{}},
                      {"bicgstab", "BiCGSTAB", "Draws its true residual", Control::Switch{}},
                      {"qmrcgstab", "QMRCGSTAB", "Draws its true residual", Control::Switch{}},
                      {"bound", "Bound", "What QMRCGSTAB knows of its residual at no cost", Control::Switch{}},
                      preconditionerControl()},
         .show = showFlow})};
}

} // namespace residua
