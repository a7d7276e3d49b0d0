#include "app/lessons/exhibit.hpp"

#include "app/lessons/exhibits/of_each_lesson.hpp"
#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace residua {
namespace {

std::vector<Exhibit> allExhibits() {
    std::vector<Exhibit> all;
    for (const auto ofLesson :
         {oneSweepExhibits, twoUnknownsExhibits, smoothingExhibits, bestOmegaExhibits, conditioningExhibits,
          smoothingBicgstabExhibits, beliefPropagationExhibits, pathPlanningExhibits, memoryLayoutExhibits,
          biggerThanTheCardExhibits, findingCyclesExhibits, krylovSpacesExhibits, gmresExhibits,
          insideMultigridExhibits, residualAndErrorExhibits, saddlePointsExhibits})
        std::ranges::move(ofLesson(), std::back_inserter(all));
    return all;
}

/// What the control's setting would have to be. Empty if the text is such.
std::string unmetNeed(const Control& control, const std::string& text) {
    const std::optional<double> number = toReal(text);
    const auto unless = [](bool met, const std::string& need) { return met ? "" : need; };
    if (const auto* slider = std::get_if<Control::Slider>(&control.kind)) {
        const auto isAt = [&](double stop) { return number && std::abs(*number - stop) <= 1e-9 * std::abs(stop); };
        return slider->stops.empty() ? unless(number >= slider->from && number <= slider->to,
                                              fmt::format("a number from {} to {}", slider->from, slider->to))
                                     : unless(std::ranges::any_of(slider->stops, isAt),
                                              fmt::format("one of {}", fmt::join(slider->stops, ", ")));
    }
    if (const auto* choice = std::get_if<Control::Choice>(&control.kind)) {
        const auto values = std::views::keys(choice->options);
        return unless(std::ranges::count(values, text) > 0, fmt::format("one of {}", fmt::join(values, ", ")));
    }
    if (std::holds_alternative<Control::Playback>(control.kind))
        return unless(number >= 0 && number <= 1e9, "a count from 0");
    return unless(!std::holds_alternative<Control::Switch>(control.kind) || isOneOf(text, "on off"), "on or off");
}

[[noreturn]] void refuseSetting(std::string_view name, std::string_view need, std::string_view text) {
    throw InputError(fmt::format("The setting {} must be {}, not {}.", name, need, excerpt(text)));
}

/// `lack` is completed by the name.
void checkAmong(std::string_view name, const auto& names, const std::string& lack) {
    if (std::ranges::count(names, name) == 0)
        throw InputError(fmt::format("{} {}. It has {}.", lack, excerpt(name), fmt::join(names, ", ")));
}

} // namespace

Control presetButton(std::string name, QString label, QString tip, const ExhibitSettings& preset) {
    return {std::move(name), std::move(label), std::move(tip),
            Control::Button{[preset](ExhibitSettings& settings) { settings = settings.with(preset); }}};
}

std::vector<Control> joined(std::vector<Control> own, const std::vector<Control>& shared) {
    own.insert(own.end(), shared.begin(), shared.end());
    return own;
}

std::vector<double> stopsOf(const Control::Slider& slider) {
    if (!slider.stops.empty())
        return slider.stops;
    std::vector<double> stops(std::lround((slider.to - slider.from) / slider.step) + 1);
    for (std::size_t k = 0; k < stops.size(); ++k) {
        const double value = std::min(slider.from + k * slider.step, slider.to);
        stops[k] = std::abs(value) < 1e-9 * slider.step ? 0 : value;
    }
    return stops;
}

const Exhibit& exhibitNamed(std::string_view name) {
    static const std::vector<Exhibit> table = allExhibits();
    checkAmong(name, table | std::views::transform(&Exhibit::name), "This version of Residua has no exhibit");
    return *std::ranges::find(table, name, &Exhibit::name);
}

void checkControls(const Exhibit& exhibit, const std::vector<std::string>& names) {
    for (const std::string& name : names)
        checkAmong(name, exhibit.controls | std::views::transform(&Control::name),
                   "The exhibit " + exhibit.name + " has no control");
}

ExhibitSettings settingsFor(const Exhibit& exhibit, const ExhibitSettings& wanted) {
    for (const std::string& name : std::views::keys(wanted.values))
        checkAmong(name, std::views::keys(exhibit.defaults.values), "The exhibit " + exhibit.name + " has no setting");
    ExhibitSettings settings = exhibit.defaults.with(wanted);
    for (const Control& control : exhibit.controls)
        if (const std::string need = unmetNeed(control, settings.text(control.name)); !need.empty())
            refuseSetting(control.name, need, settings.text(control.name));
    return settings;
}

int indexOfSetting(const ExhibitSettings& settings, std::string_view name,
                   std::initializer_list<std::string_view> values) {
    if (const auto* found = std::ranges::find(values, settings.text(name)); found != values.end())
        return static_cast<int>(found - values.begin());
    refuseSetting(name, fmt::format("one of {}", fmt::join(values, ", ")), settings.text(name));
}

} // namespace residua
