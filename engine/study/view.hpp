#pragma once

// What a study's ViewState comes to.

#include "engine/study/study.hpp"

#include <algorithm>

namespace residua {

/// One of the study's view settings; empty if it is missing.
inline std::string viewSetting(const Study& study, std::string_view name) {
    const auto found = study.view.settings.find(name);
    return found != study.view.settings.end() ? found->second : std::string();
}

/// The selected run if it has a field; a run that was refused gives way to the first that has one.
inline std::optional<std::size_t> runWithField(const Runs& runs, std::size_t selected) {
    const auto hasField = [](const auto& run) { return !run->frames.empty() && !run->frames[0]->solution.empty(); };
    if (selected < runs.size() && hasField(runs[selected]))
        return selected;
    const auto first = std::ranges::find_if(runs, hasField);
    return first != runs.end() ? std::optional<std::size_t>(first - runs.begin()) : std::nullopt;
}

/// Drops what a selection names and the study lacks.
void confine(Selection& selection, const Study& study);

} // namespace residua
