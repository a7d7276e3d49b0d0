#pragma once

// The widgets that show whichever page is current.

#include "app/session/workspace.hpp"

class QWidget;

namespace residua {

/// The strip above the pages that shows an error until it is dismissed, and a load's progress once it has lasted.
QWidget* makeBanner(Workspace& workspace);

/// Chooses among the systems of a study. It is hidden unless there are several.
QWidget* makeSystemChooser(Workspace& workspace);

/// What is open, what was found in it, and the user's own vectors and fixed cells.
QWidget* makeProblemPanel(Workspace& workspace);

} // namespace residua
