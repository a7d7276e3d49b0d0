#pragma once

#include "app/render/figure.hpp"

namespace residua {

class Workspace;

/// Opens a dialog that writes a step's figure, at a size and in a format of the user's choice. `stem` starts the name
/// that it suggests for the file.
void openFigureDialog(Workspace& workspace, const Figure& figure, const QString& stem, QWidget* window);

} // namespace residua
