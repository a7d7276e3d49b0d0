#include "app/views/solve/solve_figures.hpp"

#include "app/render/charts/convergence.hpp"
#include "app/ui/wording.hpp"
#include "app/views/analysis/figures.hpp"
#include "app/views/field/field_figure.hpp"
#include "app/views/field/field_options.hpp"
#include "engine/report/export_job.hpp"

#include <algorithm>

namespace residua {
namespace {

Figure withConvergence(Figure figure, const Study& study, TaskControl& control) {
    std::ranges::move(convergenceFigure(study, control).panes, std::back_inserter(figure.panes));
    QStringList summary{countText(study.problem->system->matrix->rows, "unknown", "unknowns")};
    for (const auto& run : study.runs)
        summary << titleOf(*run) + ": " + toQt(verdictName(run->outcome.verdict)) +
                       (run->iterations > 0 ? " after " + countText(run->iterations) : "");
    for (QString& item : summary)
        item.replace(' ', QChar::Nbsp); // a line breaks between the runs
    figure.subtitle = summary.join("  ·  ");
    return figure;
}

} // namespace

bool hasRuns(const Study& study) {
    return !study.runs.empty();
}

Figure solveFigure(const Study& study, TaskControl& control) {
    return withConvergence(fieldFigure(study, control), study, control);
}

Animation fieldAnimation(const Study& study, TaskControl& /*control*/) {
    return animateIterations(study, FieldFigures());
}

Animation solveAnimation(const Study& study, TaskControl& /*control*/) {
    return animateIterations(study, [field = FieldFigures()](const Study& then, TaskControl& control) {
        return withConvergence(field(then, control), then, control);
    });
}

Animation animateIterations(const Study& study, const std::function<Figure(const Study&, TaskControl&)>& draw) {
    const auto moves = [](const auto& run) { return run->frames.size() > 1; };
    auto run = study.runs.begin() + std::min(study.view.selection.run, study.runs.size() - 1);
    for (const std::size_t beside : frameRequestOf(study).runs)
        if (study.runs[beside]->iterations > (*run)->iterations)
            run = study.runs.begin() + beside;
    if (!moves(*run))
        run = std::ranges::find_if(study.runs, moves);
    if (run == study.runs.end())
        throw NothingToExport("no run has kept its iterations, so there is nothing to animate.");
    Animation animation;
    for (const auto& frame : (*run)->frames)
        animation.steps.push_back(frame->iteration);
    constexpr double seconds = 8;
    animation.framesPerSecond = std::clamp(std::round(animation.steps.size() / seconds), 2.0, 25.0);
    animation.frame = [study, draw, index = run - study.runs.begin()](std::int64_t iteration, TaskControl& control) {
        Study then = study;
        then.view.selection.run = index;
        then.view.selection.iteration = iteration;
        return draw(then, control);
    };
    return animation;
}

} // namespace residua
