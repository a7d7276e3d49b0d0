#pragma once

#include "app/session/workspace.hpp"

class QWidget;

namespace residua {

/// A table of the study's runs, over the selected run's reason, remedy and notes.
QWidget* makeRunsPanel(Workspace& workspace);

} // namespace residua
