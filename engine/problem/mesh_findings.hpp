#pragma once

// Findings that come from the mesh rather than from the matrix. Each lists the nodes concerned.

#include "engine/fem/physics.hpp"
#include "engine/mesh/measure.hpp"

namespace residua::fem {

/// Flat, tangled, inverted and sliver cells of the problem's mesh.
void reportCells(Problem& problem, const CellSurvey& survey, TaskControl& control);

/// Parts of the problem's mesh that touch and share no nodes.
void reportUnjoinedParts(Problem& problem, TaskControl& control);

/// Jumps of the coefficient, and strong flow.
void reportMedia(Problem& problem, const CellMedia& media);

} // namespace residua::fem
