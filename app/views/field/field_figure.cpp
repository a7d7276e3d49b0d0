#include "app/views/field/field_figure.hpp"

#include "app/views/field/field_scene.hpp"
#include "app/views/field/probe.hpp"

#include <QPainter>

#include <algorithm>

namespace residua {
namespace {

Study withRunToShow(Study study) {
    std::size_t& selected = study.view.selection.run;
    selected = runWithField(study.runs, selected).value_or(selected);
    return study;
}

Staging stagingOf(const std::shared_ptr<const std::vector<FieldPicture>>& pictures,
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
    void begin(const Study& study, Monitor& monitor) {
        givenRuns = study.runs;
        completed = study;
        replayer = std::make_unique<Replayer>();
        shape = {};
        body = makeBody(study.problem);
        conditions = nullptr;
        if (const Problem& problem = *study.problem; problem.input->mesh)
            conditions = std::make_shared<const std::vector<Mark>>(
                marksOf(fem::Places(*problem.mesh, monitor), problem.setup, monitor));
    }

    Runs givenRuns;
    Study completed;
    std::unique_ptr<Replayer> replayer;
    std::shared_ptr<const Body> body;
    CutBody shape;
    std::shared_ptr<const std::vector<Mark>> conditions;
};

FieldFigures::FieldFigures() : kept_(std::make_shared<Kept>()) {}

Figure FieldFigures::operator()(const Study& study, Monitor& monitor) const {
    Kept& kept = *kept_;
    if (kept.completed.problem != study.problem || kept.givenRuns != study.runs)
        kept.begin(study, monitor);
    Study& shown = kept.completed;
    shown.view = withRunToShow(study).view;
    const FieldLook look(shown);
    completeField(shown, look.demand, monitor);
    if (lacksFrames(shown, look.demand))
        shown.replayed = kept.replayer->replay(shown, look.demand, monitor);

    const auto pictures = std::make_shared<std::vector<FieldPicture>>(makeFieldPictures(kept.body, shown, kept.shape));
    for (FieldPicture& picture : *pictures)
        if (picture.scale)
            picture.scale->hatched = picture.scale->map == ColourMap::blueWhiteRed;
    kept.shape = pictures->front().shape;
    return {.panes = {{.content = stagingOf(pictures, look.conditions ? kept.conditions : nullptr),
                       .weight = pictures->size() > 1 ? 1.6 : 1,
                       .viewpoint = look.camera}}};
}

Figure fieldFigure(const Study& study, Monitor& monitor) {
    return FieldFigures()(study, monitor);
}

bool hasProbe(const Study& study) {
    return selectedNode(study) && shownFrame(withRunToShow(study));
}

Figure probeFigure(const Study& study, Monitor& monitor) {
    Study shown = withRunToShow(study);
    const FieldLook look(shown);
    if (look.demand.field == Field::error)
        completeField(shown, look.demand, monitor);
    return {.panes = {{probePlot(shown, look, historiesOf(shown, look, true, monitor)),
                       "At " + nodeName(*study.problem, *look.node)}}};
}

} // namespace residua
