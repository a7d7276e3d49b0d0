#pragma once

class QWidget;

namespace residua {

class Workspace;

/// Shows while a node is selected: where it is, its value, and its history.
QWidget* makeProbePanel(Workspace& workspace);

} // namespace residua
