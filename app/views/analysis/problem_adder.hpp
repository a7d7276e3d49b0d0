#pragma once

#include "app/session/workspace.hpp"

class QToolButton;

namespace residua {

/// A button whose menu adds problems to the open study, from files or built in, and then shows the Problems tab.
QToolButton* makeProblemAdder(Workspace& workspace);

} // namespace residua
