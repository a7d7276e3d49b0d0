#pragma once

// The widgets that show whichever page is current.

#include "app/session/workspace.hpp"

class QWidget;

namespace residua {

/// The strip above the pages that shows an error until it is dismissed, and a load's progress once it has lasted.
QWidget* makeBanner(Workspace& workspace);

/// Chooses among the systems of a study. It is hidden unless there are several.
QWidget* makeSystemChooser(Workspace& workspace);

/// The strip of a recording's solves, with the selected one's figures. It is hidden for any other study. `race` starts
/// our methods on the selected system.
QWidget* makeSolvesPanel(Workspace& workspace, const std::function<void()>& race);

/// What is open, what was found in it, and the user's own vectors and fixed cells.
QWidget* makeProblemPanel(Workspace& workspace);

} // namespace residua
