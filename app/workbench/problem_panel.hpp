#pragma once

#include "app/session/workspace.hpp"

class QWidget;

namespace residua {

/// What is open, what was found in it, and the user's own vectors and fixed cells.
QWidget* makeProblemPanel(Workspace& workspace);

} // namespace residua
