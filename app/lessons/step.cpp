#include "app/lessons/step.hpp"

#include "app/export/figures/views.hpp"
#include "app/lessons/step_runs.hpp"
#include "engine/report/export_job.hpp"
#include "engine/study/view.hpp"

namespace residua {

Shown showStep(const LessonStep& step, const Study& study, TaskControl& control) {
    if (step.exhibit.empty()) {
        const PlacedView placed = placeRuns(step.viewState, study.runs);
        if (!placed.missing.empty())
            throw NothingToExport(placed.lack().toStdString() + " Run the method again to get the picture back.");
        Study seen = study;
        seen.view = placed.view;
        confine(seen.view.selection, seen);
        return {drawView(viewNamed(step.view, Subject::solve), seen, control), {}};
    }
    const Exhibit& exhibit = exhibitNamed(step.exhibit);
    checkControls(exhibit, step.controls);
    return exhibit.show(settingsFor(exhibit, step.settings), control);
}

} // namespace residua
