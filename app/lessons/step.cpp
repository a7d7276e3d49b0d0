#include "app/lessons/step.hpp"

#include "app/export/figures/views.hpp"
#include "app/render/charts/convergence.hpp"
#include "app/ui/wording.hpp"
#include "app/views/field/field_options.hpp"
#include "engine/report/export_job.hpp"
#include "engine/study/view.hpp"

#include <algorithm>

namespace residua {
namespace {

/// The start of the keys that hold the runs' titles; a run's index follows.
constexpr std::string_view titlePrefix = "run.title.";

std::string titleSetting(std::size_t run) {
    return std::string(titlePrefix) + std::to_string(run);
}

} // namespace

ViewState withRunTitles(ViewState view, const Study& study) {
    std::vector<Index> shown = viewSetting(view, field_setting::beside);
    shown.push_back(static_cast<Index>(view.selection.run));
    for (const Index run : shown)
        if (run < std::ssize(study.runs))
            view.settings[titleSetting(run)] = titleOf(study.runs[run]->request).toStdString();
    return view;
}

QString PlacedView::lack() const {
    return "This step was made on " + missing.join(" and ") + ", which the study no longer has.";
}

PlacedView placeRuns(const ViewState& recorded, const Runs& runs) {
    PlacedView placed{recorded, {}};
    const auto placeOf = [&](std::size_t was) -> std::optional<std::size_t> {
        const auto title = recorded.settings.find(titleSetting(was));
        const bool isNamed = title != recorded.settings.end();
        const auto fits = [&](const auto& run) { return isNamed && titleOf(run->request) == toQt(title->second); };
        if (was < runs.size() ? !isNamed || fits(runs[was]) : !isNamed && was == 0)
            return was;
        if (const auto found = std::ranges::find_if(runs, fits); found != runs.end())
            return found - runs.begin();
        placed.missing << (isNamed ? "the run “" + toQt(title->second) + "”" : "run " + QString::number(was + 1));
        return std::nullopt;
    };
    placed.view.selection.run = placeOf(recorded.selection.run).value_or(0);
    if (const std::vector<Index> were = viewSetting(recorded, field_setting::beside); !were.empty()) {
        std::vector<Index> are;
        for (const Index was : were)
            if (const std::optional<std::size_t> place = placeOf(was))
                are.push_back(static_cast<Index>(*place));
        setViewSetting(placed.view, field_setting::beside, are);
    }
    placed.missing.removeDuplicates();
    std::erase_if(placed.view.settings, [](const auto& setting) { return setting.first.starts_with(titlePrefix); });
    return placed;
}

ExhibitOutput showStep(const LessonStep& step, const Study& study, TaskControl& control) {
    if (step.exhibit.empty()) {
        Study seen = study;
        if (step.system)
            turnTo(*step.system, seen);
        const PlacedView placed = placeRuns(step.viewState, seen.runs);
        if (!placed.missing.empty())
            throw NothingToExport(placed.lack().toStdString() + " Run the method again to get the picture back.");
        seen.view = placed.view;
        confine(seen.view.selection, seen);
        return {drawView(viewNamed(step.view, Subject::solve), seen, control), {}};
    }
    const Exhibit& exhibit = exhibitNamed(step.exhibit);
    checkControls(exhibit, step.controls);
    return exhibit.show(settingsFor(exhibit, step.settings), control);
}

} // namespace residua
