#pragma once

#include "engine/study/study.hpp"

namespace residua::cli {

/// Sums up a recording's solves: a table of them, or of those that matter if they are many, and why the worst failed.
void printRecorded(const Study& study);

} // namespace residua::cli
