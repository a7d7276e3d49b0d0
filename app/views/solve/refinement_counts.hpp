#pragma once

#include "app/session/workspace.hpp"

class QWidget;

namespace residua {

/// Each method's iterations on every level of a refined mesh, as in 58 → 119 → 240. It shows once there are two levels,
/// and starts afresh when anything else about the problem changes.
QWidget* makeRefinementCounts(Workspace& workspace);

} // namespace residua
