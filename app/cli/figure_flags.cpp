#include "app/cli/figure_flags.hpp"

#include "app/cli/terminal.hpp"
#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/report/run_style.hpp"
#include "engine/study/imported_runs.hpp"
#include "engine/study/systems.hpp"
#include "kernels/base/did_you_mean.hpp"

#include <fmt/ranges.h>

#include <filesystem>

namespace residua::cli {
namespace {

struct CurveChoice {
    std::string name, path;
    std::size_t system = 0; ///< from 1; 0 for the selected one
};

CurveChoice curveChoiceOf(const std::string& text) {
    const std::size_t equals = text.find('=');
    if (std::error_code absent; equals == std::string::npos || std::filesystem::exists(text, absent))
        return {"", text};
    CurveChoice choice{text.substr(0, equals), text.substr(equals + 1)};
    const std::size_t at = choice.name.rfind('@');
    if (const auto system = at != std::string::npos ? toInteger(choice.name.substr(at + 1)) : std::nullopt;
        system > 0) {
        choice.system = *system;
        choice.name.resize(at);
    }
    return choice;
}

FigureStyle settingsGiven(const CommonOptions& options) {
    FigureStyle style;
    for (const std::string& setting : options.settings)
        style.set(setting);
    return style;
}

} // namespace

std::vector<Flag> styleFlags(CommonOptions& options) {
    return {{"--set", "KEY=VALUE", "Repeatable. One of a figure's settings, as listed below; a study keeps it",
             [&](const std::string& text) { options.settings.push_back(text); }},
            {"--style", "FILE|NAME",
             fmt::format("Many settings at once: a file of them, {}", fmt::join(styleNames(), " or ")),
             [&](const std::string& text) { options.styles.push_back(text); }}};
}

std::string describeStyles() {
    std::string text =
        "Settings for --set. auto is the default; VIEW.KEY holds for one view, and b.KEY for one panel:\n";
    for (const StyleKey& key : styleKeys()) {
        const bool hasItem = key.name.starts_with("curve.") || key.kind == StyleKey::Kind::note;
        std::string name = StyleAddress{"", &key, hasItem ? "NAME" : ""}.text();
        text += fmt::format("  {:<24}{}{}{}\n", name, key.help,
                            key.choices.empty()                  ? ""
                            : key.kind == StyleKey::Kind::colour ? " "
                                                                 : ": ",
                            fmt::join(key.choices, ", "));
    }
    return text + "\n";
}

std::vector<FigureStyle> givenStyles(const CommonOptions& options) {
    std::vector<FigureStyle> styles(options.styles.size());
    std::ranges::transform(options.styles, styles.begin(), loadStyle);
    styles.push_back(settingsGiven(options));
    return styles;
}

void warnOfUnknownCurves(const CommonOptions& options, const Study& study) {
    std::vector<std::string> names{"tolerance", "discretisation", "aim", "did", "rings", "estimated error"};
    for (const StudySystem* system : systemsOf(study)) {
        std::ranges::copy(distinctTitles(system->runs), std::back_inserter(names));
        for (std::size_t number = 1; const auto& run : system->runs)
            names.insert(names.end(), {std::to_string(number++), run->request.name(), run->request.solver.name(),
                                       requestTitle(run->request)});
    }
    std::ranges::transform(names, names.begin(), StyleAddress::itemName);
    const FigureStyle style = settingsGiven(options);
    for (const auto& [key, value] : style.values())
        if (const StyleAddress address = StyleAddress::parse(key);
            address.key->name.starts_with("curve.") && std::ranges::count(names, address.item) == 0)
            printMessage(
                fmt::format("{}: no run is called '{}'.{}", key, address.item, didYouMean(address.item, names)));
}

Flag curveFlag(CommonOptions& options) {
    return {"--curve", "[NAME[@N]=]FILE", "Repeatable. A CSV of residuals or a -ksp_monitor log, as a run of problem N",
            [&](const std::string& text) { options.curves.push_back(text); }};
}

void addCurves(const CommonOptions& options, Study& study, std::optional<double> tolerance, TaskControl& control) {
    for (const std::string& text : options.curves) {
        const CurveChoice choice = curveChoiceOf(text);
        if (choice.system > systemCount(study))
            throw InputError("--curve",
                             fmt::format("there is no problem {}, only {}", choice.system, systemCount(study)));
        StudySystem& system = systemAt(study, choice.system > 0 ? choice.system - 1 : selectedSystem(study));
        if (!system.problem->system)
            throw InputError("--curve", "a history belongs to a linear system, and this study has a graph");
        std::ranges::copy(importRuns(choice.path, choice.name, tolerance.value_or(toleranceOf(system.runs)), control),
                          std::back_inserter(system.runs));
    }
}

std::vector<std::string> figureFilesRead(const CommonOptions& options) {
    std::vector<std::string> paths = options.styles;
    for (const std::string& text : options.curves)
        paths.push_back(curveChoiceOf(text).path);
    return paths;
}

} // namespace residua::cli
