#include "app/lessons/own_curve.hpp"

#include "app/lessons/drawing/curves.hpp"
#include "app/ui/wording.hpp"
#include "engine/base/text.hpp"
#include "engine/lessons/numerics/model_problem.hpp"
#include "engine/lessons/own_run.hpp"

#include <fmt/ranges.h>

#include <ranges>

namespace residua {
namespace {

void addOwnCurve(ExhibitOutput& shown, const ExhibitSettings& settings) {
    const QString name = toQt(settings.text("own_name"));
    if (signatureOf(*shown.raced) != settings.text("own_system")) {
        shown.figure.subtitle += " “" + name + "” was run on another system.";
        return;
    }
    std::vector<double> history;
    for (const std::string_view word : split(settings.text("own_history"), ','))
        history.push_back(toReal(word).value_or(NAN));
    const auto isPlot = [](const Pane& pane) { return std::holds_alternative<Plot>(pane.content); };
    Plot& plot = std::get<Plot>(std::ranges::find_if(shown.figure.panes | std::views::reverse, isPlot)->content);
    int colour = inkSeries;
    for (const int candidate : {5, 3, 4})
        colour = std::ranges::count(plot.curves, candidate, &Plot::Curve::colour) == 0 ? candidate : colour;
    const auto inSight = static_cast<std::size_t>(std::min<double>(history.size(), plot.x.to.value_or(HUGE_VAL) + 1));
    // Broad and underneath, since a right implementation of our method has our curve.
    plot.curves.insert(plot.curves.begin(), historyCurve(std::span(history).first(inSight), name, {colour}))->width =
        4.4;
    shown.figure.subtitle += " “" + name + "” " + progressText(history) + ".";
    shown.measures["own_iterations"] = firstBelow(history);
}

} // namespace

Exhibit openToOwnMethod(Exhibit exhibit) {
    exhibit.defaults = exhibit.defaults.with({{{"own_name", ""}, {"own_system", ""}, {"own_history", ""}}});
    exhibit.show = [show = exhibit.show](const ExhibitSettings& settings, TaskControl& control) {
        ExhibitOutput shown = show(settings, control);
        if (shown.raced && !settings.text("own_history").empty())
            addOwnCurve(shown, settings);
        return shown;
    };
    return exhibit;
}

void setOwnRun(ExhibitSettings& settings, const Run& run, const std::string& signature) {
    constexpr qsizetype longestName = 40;
    settings.set("own_name", toQt(run.method).remove('$').left(longestName).toStdString());
    settings.set("own_system", signature);
    settings.set("own_history", fmt::format("{:.5g}", fmt::join(run.history, ",")));
}

} // namespace residua
