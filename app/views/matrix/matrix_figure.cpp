#include "app/views/matrix/matrix_views.hpp"

#include "app/render/scene/colour_setting.hpp"
#include "app/ui/wording.hpp"
#include "app/views/matrix/matrix_picture.hpp"
#include "engine/run/treatments.hpp"
#include "engine/study/fields.hpp"
#include "kernels/solvers/solver_spec.hpp"

namespace residua {

bool hasMatrix(const Study& study) {
    const auto& system = study.problem->system;
    return system && system->matrix->rows > 0 && system->matrix->cols > 0;
}

Figure matrixFigure(const Study& study, TaskControl& control) {
    const MatrixChoices choices(study);
    const std::shared_ptr<const Frame> frame = shownFrame(study);
    const std::shared_ptr<const Run> run = frame ? study.runs[study.view.selection.run] : nullptr;
    MatrixPicture picture{std::make_shared<Arrangement>(arrange(*study.problem, choices.order, control)),
                          choices.camera};
    picture.hasSide = frame != nullptr;
    picture.mark(choices.finding);
    picture.select(study);

    // The cells follow the size, which only the painting knows.
    const Painting painting = [=, byDensity = choices.byDensity, colours = colourChoiceOf(study.view)](
                                  QPainter& painter, QSizeF size, const Theme& theme) {
        MatrixPicture sized = picture;
        const CellWindow window = sized.transform(size).window();
        sized.detail =
            std::make_shared<PatternImage>(*sized.arrangement, window, byDensity, TaskControl::none(), colours);
        if (frame) {
            ResidualSide side(*sized.arrangement, window, *run, *frame);
            side.scale.map = colours.map.value_or(side.scale.map);
            sized.residual = std::make_shared<ResidualSide>(std::move(side));
        }
        sized.paint(painter, size, theme);
    };
    QString subtitle = countText(study.problem->facts.nonZeros, "entry", "entries") + " · " +
                       matrixOrderTitles[static_cast<std::size_t>(picture.arrangement->order)];
    if (run)
        subtitle += " · residual of " + toQt(run->solver.title() + titleSuffix(run->request.settings.treatments));
    return {{}, subtitle, {{painting}}};
}

} // namespace residua
