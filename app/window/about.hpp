#pragma once

class QWidget;

namespace residua {

/// Opens a box with the version, this machine's devices, and the licences of Residua and of what it is built with.
void showAbout(QWidget* window);

} // namespace residua
