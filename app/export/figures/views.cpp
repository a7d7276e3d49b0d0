#include "app/export/figures/views.hpp"

#include "app/ui/wording.hpp"
#include "app/views/analysis/figures.hpp"
#include "app/views/analysis/problem_plots.hpp"
#include "app/views/components/figure.hpp"
#include "app/views/field/field_figure.hpp"
#include "app/views/matrix/matrix_views.hpp"
#include "app/views/solve/solve_figures.hpp"
#include "engine/base/input_error.hpp"
#include "kernels/base/did_you_mean.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace residua {
namespace {

constexpr bool comparesSystems = true;

constexpr ViewInfo table[] = {
    {Subject::solve, "solve", "Field and convergence", hasRuns, solveFigure, solveAnimation},
    {Subject::solve, "field", "Field", hasRuns, fieldFigure, fieldAnimation},
    {Subject::solve, "probe", "The selected node's history", hasProbe, probeFigure, nullptr, ""},
    {Subject::solve, "convergence", "Convergence", hasRuns, convergenceFigure, overIterations<convergenceFigure>},
    {Subject::solve, "matrix", "Matrix", hasMatrix, matrixFigure},
    {Subject::solve, "race", "Race by work and by time", hasRuns, raceFigure},
    {Subject::solve, "spectrum", "Spectrum", hasSpectrumFigure, spectrumFigure},
    {Subject::solve, "sweep", "Sweep", hasSweepFigure, sweepFigure, nullptr, "--sweep"},
    {Subject::solve, "speed", "Speed on each device", hasSpeedFigure, speedFigure, nullptr, "--speed"},
    {Subject::solve, "benchmark", "Benchmark of the machine", hasBenchmarkFigure, benchmarkFigure, nullptr,
     "--benchmark"},
    {Subject::solve, "iterations-by-size", "Iterations against size", hasSizeFigure, iterationsBySizeFigure, nullptr,
     nullptr, comparesSystems},
    {Subject::solve, "time-by-size", "Time against size", hasSizeFigure, timeBySizeFigure, nullptr, nullptr,
     comparesSystems},
    {Subject::solve, "profile", "Performance profile", hasProfileFigure, timeProfileFigure, nullptr, nullptr,
     comparesSystems},
    {Subject::solve, "iteration-profile", "Performance profile by iterations", hasProfileFigure, iterationProfileFigure,
     nullptr, nullptr, comparesSystems},

    {Subject::components, "components", "Components and their chart", hasComponents, componentsFigure,
     componentsPlayback},
    {Subject::components, "drawing", "Drawing of the graph", hasComponents, drawingFigure, drawingPlayback},
    {Subject::components, "blocks", "Block-triangular matrix", hasVertices, blocksFigure},
    {Subject::components, "component-mesh", "Components on the mesh", hasComponentMesh, componentMeshFigure},
    {Subject::components, "sizes", "Sizes of the components", hasVertices, sizesFigure},
    {Subject::components, "rounds", "Vertices left after each round", hasRounds, roundsFigure},
    {Subject::components, "bow-tie", "Bow tie", hasVertices, bowTieFigure},
};

template <class Chosen>
std::string namesOf(Chosen isChosen) {
    std::string names;
    for (const ViewInfo& view : table)
        if (isChosen(view))
            names += (names.empty() ? "" : ", ") + std::string(view.name);
    return names;
}

void checkApplies(const ViewInfo& view, const Study& study) {
    if (view.appliesTo(study))
        return;
    const std::string others = namesOf([&](const ViewInfo& other) { return other.appliesTo(study); });
    throw NothingToExport(fmt::format("the study holds nothing for the view '{}'.{}", view.name,
                                      others.empty() ? "" : " Its views are " + others + "."));
}

Figure titled(Figure figure, const Study& study) {
    if (figure.title.isEmpty())
        figure.title = toQt(study.problem->input->name);
    return figure;
}

} // namespace

std::span<const ViewInfo> views() {
    return table;
}

const ViewInfo& viewNamed(std::string_view name, Subject subject) {
    const auto* found = std::ranges::find_if(
        table, [&](const ViewInfo& view) { return name.empty() ? view.subject == subject : view.name == name; });
    if (found == std::end(table))
        throw InputError(fmt::format("There is no view '{}'.{} The views are {}.", name,
                                     didYouMean(name, table, &ViewInfo::name),
                                     namesOf([](const ViewInfo&) { return true; })));
    return *found;
}

Figure drawView(const ViewInfo& view, const Study& study, TaskControl& control) {
    checkApplies(view, study);
    ensureApplication();
    return titled(view.draw(study, control), study);
}

void checkMoves(const ViewInfo& view) {
    if (view.animate == nullptr)
        throw InputError(fmt::format("The view '{}' does not move. Those that do are {}.", view.name,
                                     namesOf([](const ViewInfo& other) { return other.animate != nullptr; })));
}

Animation animateView(const ViewInfo& view, const Study& study, TaskControl& control) {
    checkMoves(view);
    checkApplies(view, study);
    ensureApplication();
    Animation animation = view.animate(study, control);
    animation.frame = [study, frame = animation.frame](std::int64_t step, TaskControl& watching) {
        return titled(frame(step, watching), study);
    };
    return animation;
}

} // namespace residua
