#pragma once

#include "app/cli/json.hpp"
#include "engine/study/study.hpp"
#include "kernels/base/task_control.hpp"

namespace residua::cli {

/// Gives a solved system the spectra that the output shows: if `asked`, the matrix's and each run's, else the
/// condition alone where that is cheap and not known yet. A cancelled estimate leaves what it has.
void addSpectra(StudySystem& system, bool asked, TaskControl& control);
/// Adds StudySystem::modelSummary, unless that is cancelled or finds no room.
void addModelSummary(StudySystem& system, TaskControl& control);

/// For each system, its size and how its leading run ended.
Json solvesJson(const Study& study);
/// A table with a row for each run of each system.
void printSolves(const Study& study);

void printSolveJson(const Study& study);
void printSolveText(const Study& study);

} // namespace residua::cli
