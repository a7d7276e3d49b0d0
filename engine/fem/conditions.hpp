#pragma once

// What a set-up does on boundaries and at nodes.

#include "engine/fem/physics.hpp"
#include "engine/mesh/measure.hpp"
#include "engine/model/dof_map.hpp"

namespace residua::fem {

/// The nodes that a set-up holds at zero without naming them.
std::vector<Index> heldByDefault(const Places& places, const ProblemSetup& setup);
/// The fixes in the order in which they apply, so that a later one wins.
std::vector<const Assignment*> fixesInOrder(const ProblemSetup& setup);

/// Marks the values that Dirichlet conditions fix, and numbers the others as unknowns. A node with no support has no
/// equation and is held at zero, as is the radial displacement on an axis.
NodeMap makeNodeMap(const Places& places, const ProblemSetup& setup, const CellSurvey& survey);

/// Is given the equations of a facet or of a node, and the condition that they come from.
using TermVisitor = std::function<void(const Assignment&, std::span<const Index> nodes, const CellSystem&)>;
/// Visits the terms of all fluxes, films and point loads.
void forEachBoundaryTerm(const Places& places, const ProblemSetup& setup, const Coefficients& given,
                         const TermVisitor& visit);

/// Notes on the node sets how the set-up holds them, before the mesh is refined or its degree raised.
void markSupports(Mesh& mesh, const ProblemSetup& setup);

} // namespace residua::fem
