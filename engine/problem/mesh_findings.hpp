#pragma once

// Findings that come from the mesh rather than from the matrix. Each lists the nodes concerned.

#include "engine/fem/physics.hpp"
#include "engine/mesh/measure.hpp"
#include "engine/model/problem.hpp"

namespace residua::fem {

/// Flat, tangled, inverted and sliver cells of the problem's mesh.
void reportCells(Problem& problem, const CellSurvey& survey, TaskControl& control);

/// Parts of the problem's mesh that touch and share no nodes.
void reportUnjoinedParts(Problem& problem, TaskControl& control);

/// Jumps of the coefficient, and strong flow.
void reportMedia(Problem& problem, Physics physics, std::span<const CellMedium> media);

/// Elastic cells of first order that will be too stiff, in a thin body or a nearly incompressible one.
void reportLocking(Problem& problem, const Places& places, const ProblemSetup& setup, std::span<const CellMedium> media,
                   double measure);

} // namespace residua::fem
