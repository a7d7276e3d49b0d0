#include "app/views/field/field_figure.hpp"

#include "app/render/scene/colour_setting.hpp"
#include "app/views/field/field_scene.hpp"
#include "app/views/field/probe.hpp"
#include "engine/fem/setup_text.hpp"

#include <QPainter>

#include <algorithm>

namespace residua {
namespace {

Study withRunToShow(Study study) {
    std::size_t& selected = study.view.selection.run;
    selected = runWithField(study.runs, selected).value_or(selected);
    return study;
}

CompositePainting stagingOf(const std::shared_ptr<const std::vector<FieldPicture>>& pictures,
                            const std::shared_ptr<const std::vector<Mark>>& conditions) {
    std::vector<std::shared_ptr<FieldScene>> scenes;
    for (const FieldPicture& picture : *pictures) {
        FieldScene& scene = *scenes.emplace_back(std::make_shared<FieldScene>());
        scene.show({pictures, &picture});
        scene.showConditions(conditions);
        scene.lookAtBody();
    }
    return [=](QPainter& painter, QSizeF size, const Theme& theme, const ScenePainter& paintScene) {
        const std::vector<QRect> cells = paneCells(*pictures, (size - QSizeF(colourBarWidth, 0)).toSize());
        for (std::size_t k = 0; k < scenes.size(); ++k)
            paintScene(scenes[k], cells[k]);
        painter.translate(size.width() - colourBarWidth, 0);
        paintLegend(painter, size.height(), *pictures, theme);
    };
}

} // namespace

struct FieldFigures::Kept {
    void begin(const Study& study, TaskControl& control) {
        givenRuns = study.runs;
        completed = study;
        replayer = std::make_unique<Replayer>();
        shape = {};
        conditions = nullptr;
        if (const Problem& problem = *study.problem; problem.input->mesh)
            conditions = std::make_shared<const std::vector<Mark>>(
                marksOf(fem::Places(*problem.mesh, control), withStepOf(*problem.input, problem.setup), control));
    }

    Runs givenRuns;
    Study completed;
    std::unique_ptr<Replayer> replayer;
    CutGeometry shape;
    std::shared_ptr<const std::vector<Mark>> conditions;
};

FieldFigures::FieldFigures() : kept_(std::make_shared<Kept>()) {}

Figure FieldFigures::operator()(const Study& study, TaskControl& control) const {
    Kept& kept = *kept_;
    if (kept.completed.problem != study.problem || kept.givenRuns != study.runs)
        kept.begin(study, control);
    Study& shown = kept.completed;
    shown.view = withRunToShow(study).view;
    const FieldOptions look(shown);
    completeField(shown, look.request, control);
    if (lacksFrames(shown, look.request))
        shown.replayed = kept.replayer->replay(shown, look.request, control);

    const auto geometry = geometryOfField(kept.shape.geometry, study.problem, look.part.field);
    const auto pictures = std::make_shared<std::vector<FieldPicture>>(makeFieldPictures(geometry, shown, kept.shape));
    for (FieldPicture& picture : *pictures)
        if (auto& scale = picture.scale; scale && !scale->logarithmic && scale->from < 0 && !geometry->skin.isDots())
            scale->hatched = scale->map != ColourMap::twilight &&
                             colourChoiceOf(study.view).hatched.value_or(scale->map == ColourMap::blueWhiteRed);
    kept.shape = pictures->front().shape;
    return {.panes = {{.content = stagingOf(pictures, look.conditions ? kept.conditions : nullptr),
                       .weight = pictures->size() > 1 ? 1.6 : 1,
                       .viewpoint = look.camera,
                       .view = "field"}}};
}

Figure fieldFigure(const Study& study, TaskControl& control) {
    return FieldFigures()(study, control);
}

bool hasProbe(const Study& study) {
    return selectedNode(study) && shownFrame(withRunToShow(study));
}

Figure probeFigure(const Study& study, TaskControl& control) {
    Study shown = withRunToShow(study);
    const FieldOptions look(shown);
    if (look.request.field == Field::error)
        completeField(shown, look.request, control);
    return {.panes = {{probePlot(shown, look, historiesOf(shown, look, true, control)),
                       "At " + nodeName(*study.problem, *look.node)}}};
}

} // namespace residua
