#include "app/views/components/figure.hpp"

#include "app/render/figure_renderer.hpp"
#include "app/ui/wording.hpp"
#include "app/views/components/bow_tie.hpp"
#include "app/views/components/choices.hpp"
#include "app/views/components/component_mesh.hpp"
#include "app/views/components/drawing_scene.hpp"
#include "app/views/components/matrix_scene.hpp"
#include "app/views/components/summary.hpp"
#include "engine/report/export_job.hpp"

#include <QPainter>

#include <fmt/format.h>

#include <numeric>

namespace residua {
namespace {

/// Of a picture beside a chart.
constexpr double pictureWeight = 1.5;

const Components& componentsOf(const Study& study) {
    return *study.decomposition->components;
}

std::optional<Index> selectedVertex(const Study& study) {
    const std::optional<Index> node = study.view.selection.node;
    return node ? vertexAtNode(study, *node) : std::nullopt;
}

Figure summed(const Study& study, Pane pane) {
    return {.subtitle = summaryOf(componentsOf(study)), .panes = {std::move(pane)}};
}

Figure pictured(const Study& study, std::shared_ptr<Scene> scene, ComponentView view) {
    return summed(study, {std::move(scene), {}, pictureWeight, viewSetting(study, component_setting::camera(view))});
}

bool isInRows(const Study& study, const ComponentChoices& choices) {
    return choices.drawsRun || (choices.opened && study.decomposition->cut);
}

/// With steps to play back, if the runs kept none.
Study withSteps(Study study, TaskControl& control) {
    const Decomposition& split = *study.decomposition;
    if (!isDrawable(split.graph->adjacency))
        throw NothingToExport(fmt::format("only a graph of up to {} vertices and {} edges can be played back.",
                                          Drawing::mostNodes, Drawing::mostLinks));
    if (playedRunOf(split, {}) == nullptr) {
        DecomposeOptions options{.algorithms = {}, .device = Device{}, .recordSteps = true};
        for (const ComponentRun& run : split.runs)
            options.algorithms.push_back(run.algorithm);
        study.decomposition = std::make_shared<const Decomposition>(decompose(split.graph, options, control));
        if (study.decomposition->cancelled)
            throw Cancelled();
    }
    if (playedRunOf(*study.decomposition, {}) == nullptr)
        throw NothingToExport("there are no steps to play back.");
    return study;
}

Animation playback(const Study& given, bool charted, TaskControl& control) {
    const Study study = withSteps(given, control);
    const Decomposition& split = *study.decomposition;
    ComponentChoices choices = componentChoicesOf(study);
    const bool wasWhole = !choices.opened && !choices.drawsRun && std::ranges::count(choices.folded, true) == 0;
    choices.opened.reset();
    choices.drawsRun = false;
    choices.folded.clear();
    const ComponentRun* run = playedRunOf(split, choices);
    auto scene = std::make_shared<DrawingScene>();
    scene->setDrawing(
        study.decomposition,
        std::make_shared<Drawing>(layOut(*split.graph, *split.components, drawingRequestFor(split, choices), control)));
    Animation animation;
    animation.steps.resize(run->recording->steps.size() + 2);
    std::iota(animation.steps.begin(), animation.steps.end(), 0);
    // Slowly enough to read each sentence, unless that would take minutes.
    constexpr double seconds = 40;
    animation.framesPerSecond = std::clamp(std::round(animation.steps.size() / seconds), 0.5, 25.0);
    animation.frame = [=](std::int64_t step, TaskControl&) {
        Emphasis emphasis;
        if (step <= std::ssize(run->recording->steps))
            emphasis.moment = momentAfter(*run->recording, step, *study.decomposition->graph);
        scene->setCaption(emphasis.moment ? sentenceOf(*emphasis.moment, *run, step) : summaryOf(componentsOf(study)));
        Figure figure = pictured(study, scene, ComponentView::drawing);
        figure.subtitle = titleOf(*run) + ", step by step";
        if (!wasWhole)
            figure.panes.front().viewpoint.clear();
        if (charted) {
            Plot plot = roundsPlot(*study.decomposition, run);
            if (emphasis.moment)
                plot.cursor = emphasis.moment->round;
            figure.panes.front().weight = 2;
            figure.panes.push_back({plot});
        }
        scene->setEmphasis(std::move(emphasis));
        return figure;
    };
    return animation;
}

} // namespace

bool hasComponents(const Study& study) {
    return study.decomposition && study.decomposition->components;
}

bool hasVertices(const Study& study) {
    return hasComponents(study) && componentsOf(study).count() > 0;
}

bool hasComponentMesh(const Study& study) {
    return hasVertices(study) && (study.problem->mesh || study.problem->input->grid);
}

bool hasRounds(const Study& study) {
    return hasVertices(study) && std::ranges::any_of(study.decomposition->runs, [](const ComponentRun& run) {
               return run.recording->left.size() > 1;
           });
}

Figure componentsFigure(const Study& study, TaskControl& control) {
    const ComponentChoices choices = componentChoicesOf(study);
    const auto picture = choices.view == ComponentView::drawing  ? drawingFigure
                         : choices.view == ComponentView::matrix ? blocksFigure
                                                                 : componentMeshFigure;
    Figure figure = picture(study, control);
    if (choices.view == ComponentView::drawing && isInRows(study, choices))
        return figure; // which needs the width for its names
    figure.panes.push_back((choices.chartsRounds ? roundsFigure : sizesFigure)(study, control).panes.front());
    return figure;
}

Figure drawingFigure(const Study& study, TaskControl& control) {
    const Decomposition& split = *study.decomposition;
    const Graph& graph = *split.graph;
    const Components& components = *split.components;
    ComponentChoices choices = componentChoicesOf(study);
    Emphasis emphasis{selectedVertex(study), {}, {}};
    constexpr double paperAspect = 2.4;
    if (isInRows(study, choices) && viewSetting(study, component_setting::camera(ComponentView::drawing)).empty())
        choices.aspect = paperAspect;
    if (!choices.opened && !choices.drawsRun && choices.folded.empty() && components.count() > 0)
        choices.opened = vertexToOpen(components, emphasis.vertex);
    auto drawing = std::make_shared<Drawing>(layOut(graph, components, drawingRequestFor(split, choices), control));

    auto scene = std::make_shared<DrawingScene>();
    if (choices.step) {
        const ComponentRun& run = *playedRunOf(split, choices);
        emphasis.moment = momentAfter(*run.recording, *choices.step, graph);
        scene->setCaption(titleOf(run) + ". " + sentenceOf(*emphasis.moment, run, *choices.step));
    } else if (choices.asked) {
        const auto [from, to] = *choices.asked;
        emphasis.trip = shortestRoundTrip(graph.adjacency, components, from, to, control);
        scene->setCaption(answerText(graph, ShortNames(graph), from, to, emphasis.trip));
        if (const auto paths = requestForPaths(emphasis.trip, drawing.get(), choices))
            *drawing = layOut(graph, components, *paths, control);
    } else if (auto run = shownRun(split, choices, emphasis.vertex); !run.empty()) {
        emphasis = {.trip = {std::move(run), {}}, .isRun = true};
    } else if (choices.opened && !drawing->inRows) {
        scene->setCaption(captionOf(split, choices, drawing.get(), false));
    }
    Figure figure = pictured(study, scene, ComponentView::drawing);
    figure.subtitle = captionOf(split, choices, drawing->inRows ? drawing.get() : nullptr, emphasis.isRun);
    scene->setDrawing(study.decomposition, drawing, choices.colour);
    scene->setEmphasis(std::move(emphasis));
    return figure;
}

Figure blocksFigure(const Study& study, TaskControl& control) {
    const Digraph& graph = study.decomposition->graph->adjacency;
    auto scene = std::make_shared<MatrixScene>();
    scene->setDecomposition(study.decomposition);
    scene->setSelected(selectedVertex(study));
    const auto count = [&](MatrixWindow window) {
        scene->setImage(std::make_shared<DensityImage>(
            densityImage(graph, blockOrderOf(*study.decomposition), window, MatrixScene::cells, control)));
    };
    Figure figure = pictured(study, scene, ComponentView::matrix);
    const ComponentChoices choices = componentChoicesOf(study);
    figure.subtitle = captionOf(*study.decomposition, choices, nullptr, false);
    std::string& viewpoint = figure.panes.front().viewpoint;
    if (viewpoint.empty())
        viewpoint = scene->viewpointOn(choices.opened);
    if (graph.vertices() > 0) {
        count({0, 0, graph.vertices()});
        constexpr QSizeF wide(750, 400); // no paper shows much more than this does
        if (scene->lookAs(viewpoint, wide))
            count(scene->visibleWindow(wide));
    }
    return figure;
}

Figure componentMeshFigure(const Study& study, TaskControl& /*control*/) {
    const auto mesh = std::make_shared<ComponentMesh>();
    mesh->setFieldGeometry(makeFieldGeometry(study.problem));
    mesh->print(study, selectedVertex(study), paperTheme());
    return pictured(study, {mesh, mesh->scene().get()}, ComponentView::mesh);
}

Figure sizesFigure(const Study& study, TaskControl& /*control*/) {
    return summed(study, {sizesPlot(componentsOf(study))});
}

Figure roundsFigure(const Study& study, TaskControl& /*control*/) {
    const Decomposition& split = *study.decomposition;
    const ComponentChoices choices = componentChoicesOf(study);
    const ComponentRun* run = playedRunOf(split, choices);
    Plot plot = roundsPlot(split, run);
    if (choices.step)
        plot.cursor = momentAfter(*run->recording, *choices.step, *split.graph).round;
    return summed(study, {plot});
}

Figure bowTieFigure(const Study& study, TaskControl& /*control*/) {
    const Painting painting = [split = study.decomposition](QPainter& painter, QSizeF size, const Theme& theme) {
        const double width = std::min(size.width() - 32, 4 * (size.height() - 60));
        const QSizeF used(width, width / 4 + 44);
        painter.translate((size.width() - used.width()) / 2, (size.height() - used.height()) / 2);
        paintBowTie(painter, used, *split->components, theme);
    };
    return summed(study, {painting});
}

Animation drawingPlayback(const Study& study, TaskControl& control) {
    return playback(study, false, control);
}

Animation componentsPlayback(const Study& study, TaskControl& control) {
    return playback(study, true, control);
}

} // namespace residua
