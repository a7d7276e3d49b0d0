#pragma once

#include "engine/components/decomposition.hpp"
#include "engine/model/problem.hpp"
#include "engine/run/run.hpp"

namespace residua {

/// The one document: the window edits it, and every view and export is a function of it. Copies are cheap.
struct Study {
    std::shared_ptr<const Problem> problem;
    Runs runs;
    std::shared_ptr<const Decomposition> decomposition = {}; ///< null until the graph or matrix has been split
};

} // namespace residua
