#pragma once

// The views of a decomposition, for the table of views.

#include "app/render/figure.hpp"

namespace residua {

bool hasComponents(const Study& study);
bool hasVertices(const Study& study);
bool hasComponentMesh(const Study& study);
bool hasRounds(const Study& study);

/// What the components page shows: its picture beside its chart.
Figure componentsFigure(const Study& study, Monitor& monitor);
Figure drawingFigure(const Study& study, Monitor& monitor);
Figure blocksFigure(const Study& study, Monitor& monitor);
Figure componentMeshFigure(const Study& study, Monitor& monitor);
Figure sizesFigure(const Study& study, Monitor& monitor);
Figure roundsFigure(const Study& study, Monitor& monitor);
Figure bowTieFigure(const Study& study, Monitor& monitor);

/// An algorithm step by step, and then the result. If the study has no steps, they are recorded now.
Animation drawingPlayback(const Study& study, Monitor& monitor);
/// The same beside the chart of the vertices that are left.
Animation componentsPlayback(const Study& study, Monitor& monitor);

} // namespace residua
