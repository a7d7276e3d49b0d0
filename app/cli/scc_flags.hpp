#pragma once

#include "app/cli/command.hpp"
#include "engine/components/cuts/cut.hpp"

namespace residua::cli {

/// The options of `residua scc` alone. Vertices and edges are still names.
struct SccOptions {
    std::vector<std::string> algorithms, removed, kept;
    bool cuts = false, failsOnCycle = false;
    double cutSeconds = EdgeCut::usualSeconds;
    std::optional<int> groupDepth;
    std::optional<std::string> initial, weight, colour;
};

std::vector<Flag> sccFlags(SccOptions& options);

/// Lays the options over the edits of a saved study. Throws InputError for a name that the graph lacks.
GraphEdits editsFor(const SccOptions& options, const Problem& problem, GraphEdits edits);

/// The view setting for --colour. Throws InputError for an unknown attribute.
std::string colourSettingFor(const Graph& graph, const std::string& name);

} // namespace residua::cli
