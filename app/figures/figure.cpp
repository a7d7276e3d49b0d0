#include "app/figures/figure.hpp"

#include "app/charts/convergence.hpp"
#include "app/figures/sheet.hpp"
#include "app/scene/field_scene.hpp"
#include "app/shell/wording.hpp"

#include <algorithm>

namespace residua {
namespace {

/// The solution of the first run that found it. If none did, where the residual of the first that began was left.
FieldRequest mostTellingField(const Runs& runs) {
    FieldRequest request;
    request.runs = runs;
    request.fitsRange = true;
    auto run = std::ranges::find_if(runs, [](const auto& each) { return isSuccess(each->outcome.verdict); });
    request.field = run != runs.end() ? Field::solution : Field::residual;
    if (run == runs.end())
        run = std::ranges::find_if(runs, [](const auto& each) { return !each->frames.empty(); });
    request.run = run - runs.begin();
    return request;
}

} // namespace

void saveSolveFigure(const Study& study, const std::string& path) {
    ensureApplication();
    const auto body = makeBody(study.problem);
    FieldRequest request = mostTellingField(study.runs);
    request.cut = body->bestCut;
    FieldScene scene;
    scene.show(std::make_shared<const FieldPicture>(makeFieldPicture(body, request)));
    scene.lookAtBody();

    QStringList summary{countText(study.problem->system->matrix->rows, "unknown", "unknowns")};
    for (const auto& run : study.runs)
        summary << titleOf(*run) + ": " + toQt(verdictName(run->outcome.verdict)) +
                       (run->iterations > 0 ? " after " + countText(run->iterations) : "");
    saveSheet({toQt(study.problem->input->name), summary.join("  ·  "), &scene, convergencePlot(study.runs)}, path);
}

} // namespace residua
