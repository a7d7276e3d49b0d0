#pragma once

// The views of a decomposition, for the table of views.

#include "app/render/figure.hpp"

namespace residua {

bool hasComponents(const Study& study);
bool hasVertices(const Study& study);
bool hasComponentMesh(const Study& study);
bool hasRounds(const Study& study);

/// What the components page shows: its picture beside its chart.
Figure componentsFigure(const Study& study, TaskControl& control);
Figure drawingFigure(const Study& study, TaskControl& control);
Figure blocksFigure(const Study& study, TaskControl& control);
Figure componentMeshFigure(const Study& study, TaskControl& control);
Figure sizesFigure(const Study& study, TaskControl& control);
Figure roundsFigure(const Study& study, TaskControl& control);
Figure bowTieFigure(const Study& study, TaskControl& control);

/// An algorithm step by step, and then the result. If the study has no steps, they are recorded now.
Animation drawingPlayback(const Study& study, TaskControl& control);
/// The same beside the chart of the vertices that are left.
Animation componentsPlayback(const Study& study, TaskControl& control);

} // namespace residua
