#pragma once

class QWidget;

namespace residua {

class CentralStack;
class Workspace;

/// Keeps the open step on its own runs when a race moves them, and says so when they are missing.
QWidget* makeRunWatch(CentralStack& centralStack, Workspace& workspace);

} // namespace residua
