#pragma once

#include "engine/run/study.hpp"

namespace residua::cli {

void printSolveJson(const Study& study);
void printSolveText(const Study& study);

} // namespace residua::cli
