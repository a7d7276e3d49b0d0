#pragma once

#include "app/session/page.hpp"

namespace residua {

class FieldView;

/// Edits the problem on a mesh: its physics, its values by region, its conditions and its refinement.
QWidget* makeConditionsPanel(Workspace& workspace, FieldView& field);

/// Attaches a mesh to a matrix, and says how the rows lie on it.
QWidget* makeAttachPanel(Workspace& workspace);

} // namespace residua
