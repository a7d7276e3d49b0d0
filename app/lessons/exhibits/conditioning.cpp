// A mesh that is refined: its spectrum, CG under its bound, and the counts, with and without a preconditioner.

#include "engine/lessons/numerics/conditioning.hpp"
#include "app/lessons/drawing/cell_grid.hpp"
#include "app/lessons/drawing/curves.hpp"
#include "app/lessons/exhibits/of_each_lesson.hpp"
#include "app/lessons/exhibits/preconditioner_choice.hpp"
#include "app/lessons/own_curve.hpp"
#include "app/ui/wording.hpp"
#include "app/views/analysis/plots.hpp"
#include "engine/analysis/predictions.hpp"
#include "engine/lessons/numerics/memo.hpp"
#include "engine/lessons/numerics/model_problem.hpp"

#include <cmath>

namespace residua {
namespace {

constexpr int fewestCells = 8, mostCells = 64;

std::shared_ptr<const ConditionedSolve> solved(int cells, const std::string& preconditioner, TaskControl& control) {
    static Memo<ConditionedSolve> memo;
    return memo.get(std::to_string(cells) + preconditioner,
                    [&] { return solveConditioned(cells, preconditioner, control); });
}

int colourFor(const std::string& preconditioner) {
    return preconditioner.empty() ? 0 : preconditioner == "amg" ? 2 : preconditioner == "ilu" ? 1 : 4;
}

Painting meshPainting(const Run& run) {
    return [solution = run.frames.back()->solution](QPainter& painter, QSizeF size, const Theme& theme) {
        const int side = TitledField{{}, solution}.side();
        const TitledField field{QString("The solution, at %1 × %1 points").arg(side), solution};
        const CellGrid grid = field.paint(painter, QRectF({}, size), {.to = std::ranges::max(solution)}, theme);
        grid.paintLines(painter, QColor(255, 255, 255, 90), std::min(1.0, grid.side() / 10));
    };
}

/// A row for each spectrum, on an axis that stays as it is while the mesh is refined.
Pane spectrumPane(std::vector<Spectrum> spectra, const QStringList& names, const std::vector<int>& colours) {
    Study study;
    study.spectra = std::make_shared<const Spectra>(std::move(spectra));
    setViewSetting(study.view, everySpectrumSetting, true);
    Plot plot = spectrumPlots(study).front().plot;
    plot.y.names = names;
    plot.x = {.title = "Eigenvalue", .logarithmic = true, .from = 5e-4, .to = 20};
    std::vector<Plot::Curve> labels;
    for (Plot::Curve& curve : plot.curves) {
        const int row = qRound(curve.points.front().y());
        curve.colour = colours[row];
        curve.width = 46;
        if (!curve.label.isEmpty()) // above the row, so that the axis needs no room for it
            labels.push_back(labelAt({std::min(curve.points.front().x(), 0.3), row - 0.27}, curve.colour,
                                     std::exchange(curve.label, {})));
    }
    plot.curves.insert(plot.curves.end(), labels.begin(), labels.end());
    return {plot, "The spectrum: its ends, and samples between", 1.1};
}

Pane convergencePane(const Runs& runs, const Spectra& spectra, const std::string& preconditioner) {
    Plot plot = residualAxes("Iteration", 1e3);
    plot.x.to = preconditioner.empty() ? 250 : 130;
    for (const auto& run : runs) {
        const int colour = colourFor(run == runs.back() ? preconditioner : "");
        plot.curves.push_back(historyCurve(run->history, titleOf(*run), {colour}));
    }
    if (const std::optional<Prediction> bound = predict(spectra, *runs.back()); bound && bound->isBound) {
        const double end = std::min(*plot.x.to, bound->iterationsToFall(plot.levels[0].y));
        plot.curves.push_back({{{0, bound->factor}, {end, bound->factor * std::pow(bound->rate, end)}},
                               "bound",
                               colourFor(preconditioner),
                               Qt::DashLine});
    }
    return {plot, "The run, under its bound"};
}

Pane countsPane(int cells, const Run& run, const std::string& preconditioner, TaskControl& control) {
    static Memo<SweepSeries> memo;
    std::vector<std::string> shown{""};
    if (!preconditioner.empty())
        shown.insert(shown.end(), {"ilu", "amg"});
    if (std::ranges::count(shown, preconditioner) == 0)
        shown.push_back(preconditioner);
    Plot plot{.x = {.title = "Cells a side", .counts = true, .from = 0, .to = mostCells + 6},
              .y = {.title = "Iterations", .counts = true, .from = 0, .to = 130}};
    for (const std::string& name : shown) {
        const auto series = memo.get(name, [&] { return countsOverMeshes(fewestCells, mostCells, name, control); });
        Plot::Curve& curve = plot.curves.emplace_back(Plot::Curve{{}, titleOf(series->request), colourFor(name)});
        for (const SweepPoint& point : series->points)
            curve.points.emplace_back(std::sqrt(point.value) + 1, point.iterations);
    }
    plot.curves.push_back(dotAt({1.0 * cells, 1.0 * run.iterations}, colourFor(preconditioner)));
    return {plot, "The count, as the mesh is refined"};
}

ExhibitOutput showConditioning(const ExhibitSettings& settings, TaskControl& control) {
    enum View { mesh, bound, counts };
    const int view = indexOfSetting(settings, "view", {"mesh", "bound", "counts"}), cells = settings.whole("cells");
    const std::string preconditioner = preconditionerIn(settings);
    const auto plain = solved(cells, "", control), chosen = solved(cells, preconditioner, control);
    const Spectra spectra{{plain->spectrum, chosen->spectrum}};
    const Run& run = *chosen->run;
    const BoundOfRun promise = boundOf(spectra, run);

    const auto spectrum = [&] {
        if (!preconditioner.empty())
            return spectrumPane(spectra.all, {"A", "M⁻¹A"}, {0, colourFor(preconditioner)});
        return spectrumPane({solved(cells / 2, "", control)->spectrum, plain->spectrum},
                            {QString("%1 cells").arg(cells / 2), QString("%1 cells").arg(cells)}, {5, 0});
    };
    const Pane convergence = convergencePane(preconditioner.empty() ? Runs{plain->run} : Runs{plain->run, chosen->run},
                                             spectra, preconditioner);
    ExhibitOutput shown{{},
                        {{"h", 1.0 / cells},
                         {"unknowns", 1.0 * run.frames.back()->solution.size()},
                         {"least", chosen->spectrum.eigenvalues.front().real()},
                         {"greatest", chosen->spectrum.eigenvalues.back().real()},
                         {"kappa", chosen->spectrum.condition},
                         {"plain_kappa", plain->spectrum.condition},
                         {"iterations", 1.0 * run.iterations},
                         {"plain_iterations", 1.0 * plain->run->iterations},
                         {"products", run.cost.products},
                         {"bound_iterations", promise.iterations},
                         {"closest", promise.closestApproach}}};
    shown.figure.subtitle = QString("%1 unknowns, κ = %2.")
                                .arg(countText((cells - 1) * (cells - 1)), numberText(chosen->spectrum.condition));
    if (view != mesh)
        shown.figure.subtitle += QString(" %1 takes %2; the bound allows %3.")
                                     .arg(titleOf(run), countText(run.iterations, "iteration", "iterations"),
                                          numberText(promise.iterations));
    if (view == mesh)
        shown.figure.panes = {{meshPainting(run), {}, 0.8}, spectrum()};
    else
        shown.figure.panes = {view == bound ? spectrum() : countsPane(cells, run, preconditioner, control),
                              convergence};
    if (const auto problem = poissonProblem(cells - 1, control); view != mesh)
        shown.raced = {problem, &*problem->system};
    return shown;
}

} // namespace

std::vector<Exhibit> conditioningExhibits() {
    return {openToOwnMethod(
        {.name = "conditioning",
         .defaults = {{{"cells", "16"}, {"preconditioner", "none"}, {"view", "bound"}}},
         .controls = {{"cells", "Cells a side", "How fine the mesh is",
                       Control::Slider{.stops = {fewestCells, 12, 16, 20, 24, 32, 40, 48, 56, mostCells}}},
                      preconditionerControl()},
         .show = showConditioning})};
}

} // namespace residua
