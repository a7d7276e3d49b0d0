#pragma once

#include "app/session/workspace.hpp"

class QWidget;

namespace residua {

/// The strip above the pages that shows an error until it is dismissed, and a load's progress once it has lasted.
QWidget* makeBanner(Workspace& workspace);

} // namespace residua
