#pragma once

// The commands' first argument, which is an input or a saved study.

#include "app/cli/command.hpp"
#include "app/export/exports.hpp"

namespace residua::cli {

Flag locateFlag(CommonOptions& options);

/// Gives each flag that the user wrote to its namesake among these, in order.
void applyGiven(const CommonOptions& options, const std::vector<Flag>& flags);

bool wasGiven(const CommonOptions& options, std::string_view names);

std::vector<RunRequest> savedRequests(const StudySystem& system);

/// Throws InputError for the problem of a study that could not make its matrix again.
void requireMatrix(const Problem& problem);

struct Source {
    Study study;
    /// What a saved study ran, on its selected system or else on another, even if flags have changed its problem.
    std::vector<RunRequest> requests = {};
    std::vector<std::string> algorithms = {};
};

/// A saved study with its results, unless flags change its problem; or a new one of an input. A matrix or a graph that
/// is only to be split needs no system, and gets none. Further inputs add their systems.
Source openSource(const CommonOptions& options, InputKind preferred, ExportInfo::Needs needs, TaskControl& control);

} // namespace residua::cli
