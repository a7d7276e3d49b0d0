#pragma once

#include "app/session/workspace.hpp"

class QWidget;

namespace residua {

/// Its menu copies the fastest run, the selected one or the whole race, as a command or as PETSc's options.
QWidget* makeCopyButton(Workspace& workspace);

} // namespace residua
