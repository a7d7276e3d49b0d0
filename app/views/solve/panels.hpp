#pragma once

// The solve page and its widgets.

#include "app/session/page.hpp"

namespace residua {

/// The field of a linear system, with its methods, their convergence and their verdicts.
Page* makeSolvePage(Workspace& workspace);

/// A table of the study's runs, over the selected run's reason, remedy and notes.
QWidget* makeRunsPanel(Workspace& workspace);

/// Each method's iterations on every level of a refined mesh, as in 58 → 119 → 240. It shows once there are two levels,
/// and starts afresh when anything else about the problem changes.
QWidget* makeRefinementCounts(Workspace& workspace);

/// A button whose menu copies the fastest run, the selected one or the whole race, as a command or as PETSc's options.
QWidget* makeCopyButton(Workspace& workspace);

/// A dialog that tries settings in PETSc on the selected system, ranks them, and gives the line to paste. `common` has
/// a PetscRequest. Unless it `keepsTolerance`, a recorded solve's own tolerance holds.
void openOptionSearch(Workspace& workspace, QWidget* window, const RunRequest& common, bool keepsTolerance);

} // namespace residua
