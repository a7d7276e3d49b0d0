#include "app/lessons/step_runs.hpp"

#include "app/render/charts/convergence.hpp"
#include "app/ui/wording.hpp"
#include "app/views/field/field_look.hpp"

#include <algorithm>
#include <limits>

namespace residua {
namespace {

/// A view setting, which the run's place completes.
constexpr std::string_view titlePrefix = "run.title.";

std::string titleSetting(std::size_t run) {
    return std::string(titlePrefix) + std::to_string(run);
}

/// Also those that the study no longer has.
std::vector<Index> sideBySide(ViewState view) {
    return numbersBelow(view.settings[field_setting::beside], std::numeric_limits<Index>::max());
}

} // namespace

ViewState withRunTitles(ViewState view, const Study& study) {
    std::vector<Index> shown = sideBySide(view);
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
    if (const std::vector<Index> were = sideBySide(recorded); !were.empty()) {
        std::vector<Index> are;
        for (const Index was : were)
            if (const std::optional<std::size_t> place = placeOf(was))
                are.push_back(static_cast<Index>(*place));
        placed.view.settings[field_setting::beside] = listText(are);
    }
    placed.missing.removeDuplicates();
    std::erase_if(placed.view.settings, [](const auto& setting) { return setting.first.starts_with(titlePrefix); });
    return placed;
}

} // namespace residua
