// Stokes flow: its matrix and eigenvalues, CG and MINRES on it, and block preconditioners.

#include "app/lessons/drawing/cell_grid.hpp"
#include "app/lessons/drawing/curves.hpp"
#include "app/lessons/exhibits/of_each_lesson.hpp"
#include "app/lessons/own_curve.hpp"
#include "app/ui/wording.hpp"
#include "engine/lessons/numerics/memo.hpp"
#include "engine/lessons/numerics/model_problem.hpp"
#include "engine/lessons/numerics/stokes_box.hpp"

#include <cmath>

namespace residua {
namespace {

constexpr int positiveColour = 0, negativeColour = 1, longestStokesRun = 3000;
constexpr std::array stokesSizes{8.0, 12.0, 16.0, 24.0, 32.0};

/// The matrix with a block preconditioner, or with none.
struct BlockedRun {
    std::vector<double> eigenvalues, history;
};

std::shared_ptr<const BlockedRun> blockedRun(const StokesBox& box, const std::string& complement,
                                             TaskControl& control) {
    static Memo<BlockedRun> memo;
    return memo.get(complement + std::to_string(box.pressures()), [&] {
        const LinearSystem system =
            complement == "none"
                ? *box.system()
                : withBlockPreconditioner(*box.system(), box.velocities(),
                                          complement == "exact" ? Complement::exact : Complement::diagonal);
        return BlockedRun{symmetricEigenvalues(*system.matrix),
                          recordOf(system, true, "minres", longestStokesRun, control).history};
    });
}

Painting boxPainting(const StokesBox& box, const std::vector<double>& x) {
    return [=](QPainter& painter, QSizeF size, const Theme& theme) {
        const TitledField pressure{"Pressure and velocity", {x.begin() + box.velocities(), x.end()}};
        const auto [least, most] = std::ranges::minmax(pressure.values);
        const CellGrid grid = pressure.paint(painter, QRectF({}, size), {.from = least, .to = most}, theme);
        const int cells = pressure.side();
        for (int cell = 0; cell < cells * cells; ++cell) {
            const auto [u, v] = box.velocityAt(x, cell % cells, cell / cells);
            const QPointF middle = grid.cell(cell % cells, cell / cells).center();
            const QPointF half = QPointF(u, v) * 0.48 * grid.side() / std::sqrt(std::max(std::hypot(u, v), 1e-9));
            const double shade = (pressure.values[cell] - least) / (most - least);
            paintArrow(painter, middle - half, middle + half, inkOn(colourAt(ColourMap::viridis, shade)), 1.2);
        }
    };
}

Painting blocksPainting(const StokesBox& box) {
    return [box](QPainter& painter, QSizeF size, const Theme& theme) {
        const Matrix& matrix = *box.system()->matrix;
        const Index split = box.velocities();
        const CellGrid grid = gridUnderHeading(QRectF({}, size), matrix.rows);
        const double dot = std::max(grid.side(), 1.6);
        for (Index row = 0; row < matrix.rows; ++row)
            matrix.forEachInRow(row, [&](Index column, double /*value*/) {
                painter.fillRect(QRectF(grid.cell(column, row).topLeft(), QSizeF(dot, dot)),
                                 theme.series(std::max(row, column) < split ? positiveColour : negativeColour));
            });
        painter.setPen(QPen(theme.faint, 1));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(grid.area());
        painter.drawLine(grid.placeOf(QPointF(split, 0)), grid.placeOf(QPointF(split, matrix.rows)));
        painter.drawLine(grid.placeOf(QPointF(0, split)), grid.placeOf(QPointF(matrix.rows, split)));
        painter.setPen(theme.text);
        for (const auto& [name, x, y] :
             {std::tuple("$A$", 0.48, 0.17), {"$B^\\top$", 0.9, 0.08}, {"$B$", 0.08, 0.9}, {"$0$", 0.83, 0.83}})
            paintText(painter, QRectF(grid.placeOf(QPointF(x, y) * matrix.rows) - QPointF(25, 15), QSizeF(50, 30)),
                      Qt::AlignCenter, name, 20);
        paintHeading(painter, grid.area(), "The entries of K", theme);
    };
}

Pane eigenvaluesPane(std::span<const double> eigenvalues, const QString& title) {
    Plot plot{.x = {.title = "In ascending order", .counts = true, .from = 0},
              .y = {.title = "Eigenvalue"},
              .curves = {{.colour = negativeColour, .style = Plot::Style::bands, .width = 4},
                         {.colour = positiveColour, .style = Plot::Style::bands, .width = 4}},
              .levels = {{0, ""}}};
    for (double place = 0; const double value : eigenvalues) {
        std::vector<QPointF>& points = plot.curves[value < 0 ? 0 : 1].points;
        points.insert(points.end(), {{place, value}, {place + 1.5, value}});
        ++place;
    }
    plot.curves[0].label = QString("%1 negative").arg(plot.curves[0].points.size() / 2);
    plot.curves[1].label = QString("%1 positive").arg(plot.curves[1].points.size() / 2);
    return {plot, title};
}

Measures eigenvalueMeasures(std::span<const double> eigenvalues) {
    const auto positive = std::ranges::upper_bound(eigenvalues, 0.0);
    double distinct = 1;
    for (std::size_t k = 1; k < eigenvalues.size(); ++k)
        distinct += eigenvalues[k] - eigenvalues[k - 1] > 1e-8 ? 1 : 0;
    return {{"negative", 1.0 * (positive - eigenvalues.begin())},
            {"distinct", distinct},
            {"least", eigenvalues.front()},
            {"greatest", eigenvalues.back()},
            {"below_zero", positive[-1]},
            {"above_zero", positive[0]}};
}

ExhibitOutput showStokes(const ExhibitSettings& settings, TaskControl& control) {
    enum View { flow, race, blocks };
    const int view = indexOfSetting(settings, "view", {"flow", "race", "blocks"});
    const StokesBox box(settings.whole("cells"));
    const LinearSystem& system = *box.system();
    const std::string complement = view == blocks ? settings.text("complement") : "none";
    const auto plain = blockedRun(box, "none", control), run = blockedRun(box, complement, control);
    const std::vector<double> x = exactSolution(*system.matrix, system.rhs, control);

    ExhibitOutput shown{.measures = eigenvalueMeasures(run->eigenvalues)};
    double lost = 0;
    for (int row = 0, cells = settings.whole("cells"); row < cells; ++row)
        lost += box.velocityAt(x, 0, row)[0] - box.velocityAt(x, cells - 1, row)[0];
    shown.measures.insert({{"velocities", 1.0 * box.velocities()},
                           {"pressures", 1.0 * box.pressures()},
                           {"lost_flow", lost},
                           {"last_diagonal", system.matrix->at(system.matrix->rows - 1, system.matrix->rows - 1)},
                           {"iterations", firstBelow(run->history)},
                           {"plain_iterations", firstBelow(plain->history)}});
    shown.figure.subtitle = QString("%1 velocities and %2 pressures.").arg(box.velocities()).arg(box.pressures());
    if (view == flow) {
        shown.figure.panes = {{boxPainting(box, x)}, {blocksPainting(box)}};
        return shown;
    }
    Plot plot = residualAxes("Iteration", view == race ? 100 : 10);
    plot.curves = {historyCurve(run->history, "MINRES", lookOf("minres"))};
    shown.figure.subtitle = "MINRES " + progressText(run->history) + ".";
    if (view == race) {
        const SolveRecord cg = recordOf(system, true, "cg", longestStokesRun, control);
        plot.curves.push_back(historyCurve(cg.history, {}, lookOf("cg")));
        plot.curves.push_back(dotAt({cg.history.size() - 1.0, cg.history.back()}, lookOf("cg").colour, "CG"));
        const bool breaks = cg.outcome.verdict == Verdict::breakdown;
        shown.measures["cg_breaks"] = breaks && cg.outcome.why.reason == Reason::indefiniteMatrix ? 1.0 : 0.0;
        shown.figure.subtitle += breaks
                                     ? " CG breaks down after " + countText(cg.iterations, "iteration.", "iterations.")
                                     : " CG " + progressText(cg.history) + ".";
        shown.raced = box.system();
    } else if (complement != "none") {
        plot.x.to = 50;
        plot.y.title = "Relative residual, in the norm of P⁻¹";
        shown.figure.subtitle += " With no preconditioner it " + progressText(plain->history) + ".";
    }
    shown.figure.panes = {eigenvaluesPane(run->eigenvalues, complement == "none" ? "K" : "P⁻¹K"), {plot, "The run"}};
    return shown;
}

ExhibitOutput showStokesCounts(const ExhibitSettings& settings, TaskControl& control) {
    struct Entrant {
        const char *name, *method, *label;
        int colour;
    };
    constexpr std::array entrants{Entrant{"plain", "minres", "MINRES alone", 4},
                                  Entrant{"direct", "minres+schur(primal=direct)", "A factorised", 2},
                                  Entrant{"amg", "minres+schur(primal=amg)", "A by multigrid", 0},
                                  Entrant{"triangular", "fgmres+schur(primal=amg)", "triangular", 1}};
    using Histories = std::vector<std::vector<double>>;
    static Memo<Histories> memo;
    Plot counts{.x = {.title = "Cells a side", .counts = true, .from = 4, .to = 40},
                .y = {.title = "Iterations", .logarithmic = true, .counts = true, .from = 10, .to = longestStokesRun}};
    Plot plot = residualAxes("Iteration");
    plot.x.to = 100;
    ExhibitOutput shown{.raced = StokesBox(settings.whole("cells")).system()};
    const auto chosen = std::ranges::find(stokesSizes, settings.whole("cells")) - stokesSizes.begin();
    for (const Entrant& entrant : entrants) {
        const auto histories = memo.get(entrant.name, [&] {
            Histories all;
            for (const double cells : stokesSizes)
                all.push_back(recordOf(*StokesBox(static_cast<int>(cells)).system(), true, entrant.method,
                                       longestStokesRun, control)
                                  .history);
            return all;
        });
        Plot::Curve& curve = counts.curves.emplace_back(Plot::Curve{.colour = entrant.colour});
        for (std::size_t size = 0; size < stokesSizes.size(); ++size)
            curve.points.emplace_back(stokesSizes[size], firstBelow((*histories)[size]));
        const QPointF now = curve.points[chosen];
        counts.curves.push_back(dotAt(now, entrant.colour));
        const std::span history = (*histories)[chosen];
        plot.curves.push_back(
            historyCurve(history.first(std::min<std::size_t>(history.size(), 101)), entrant.label, {entrant.colour}));
        shown.measures[entrant.name] = now.y();
        shown.figure.subtitle += QString(shown.figure.subtitle.isEmpty() ? "Iterations: %1 %2" : ", %1 %2")
                                     .arg(entrant.label, numberText(now.y(), 4));
    }
    shown.figure.subtitle += ".";
    shown.figure.panes = {{counts, "The count, as the mesh is refined"}, {plot, "The runs", 1.2}};
    return shown;
}

} // namespace

std::vector<Exhibit> saddlePointsExhibits() {
    return {openToOwnMethod(
                {.name = "stokes",
                 .defaults = {{{"view", "flow"}, {"cells", "8"}, {"complement", "exact"}}},
                 .controls = {{"cells", "Cells a side", "How fine the mesh is", Control::Slider{4, 12, 2}},
                              {"complement", "Preconditioner", "What stands for the Schur complement",
                               Control::Choice{{{"none", "None"}, {"exact", "Exact S"}, {"diagonal", "A diagonal"}}}}},
                 .show = showStokes}),
            openToOwnMethod({.name = "stokes-counts",
                             .defaults = {{{"cells", "16"}}},
                             .controls = {{"cells", "Cells a side", "How fine the mesh is",
                                           Control::Slider{.stops = {stokesSizes.begin(), stokesSizes.end()}}}},
                             .show = showStokesCounts})};
}

} // namespace residua
