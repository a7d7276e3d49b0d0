#pragma once

#include "engine/study/study.hpp"
#include "kernels/base/task_control.hpp"

namespace residua::cli {

/// Gives a solved study the spectra that the output shows: if `asked`, the matrix's and each run's, else the
/// condition alone where that is cheap and not known yet. A cancelled estimate leaves what it has.
void addSpectra(Study& study, bool asked, TaskControl& control);

void printSolveJson(const Study& study);
void printSolveText(const Study& study);

} // namespace residua::cli
