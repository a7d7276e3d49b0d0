#pragma once

#include "app/session/workspace.hpp"

class QWidget;

namespace residua {

/// What the engine is doing, for the tool bar.
QWidget* makeActivity(Workspace& workspace);

} // namespace residua
