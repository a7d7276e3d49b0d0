#pragma once

// The keys of a study file, which docs/studies.md lists. Once released, none may change its name or its meaning.

#include "engine/study/container.hpp"
#include "engine/study/origin.hpp"

namespace residua::saved {

void transfer(const Node& node, LoadOptions& options);
void transfer(const Node& node, ProblemSetup& setup);

/// All of a study but its problem, which it must have already. False if fields or components were left unread
/// because they belong to a problem that differs from it.
bool transferResults(const Node& root, Study& study, TaskControl& control);

} // namespace residua::saved
