#pragma once

#include "app/session/workspace.hpp"

class QWidget;

namespace residua {

/// Names the machine's devices and sets Workspace::device. It wakes the GPU driver on a thread of its own.
QWidget* makeDeviceChoice(Workspace& workspace);

} // namespace residua
