#pragma once

#include "app/session/page.hpp"

namespace residua {

class FieldView;

/// Edits the problem on a mesh: its physics, its values by region, its conditions and its refinement.
QWidget* makeConditionsPanel(Workspace& workspace, FieldView& field);

/// Attaches to a matrix what is known of its unknowns: their mesh, coordinates, fields, modes and block size.
QWidget* makeAttachPanel(Workspace& workspace);

/// Finds StudySystem::modelSummary in the background, and shows it.
QWidget* makeModelResults(Workspace& workspace);

} // namespace residua
