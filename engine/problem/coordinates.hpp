#pragma once

// Nodes from the coordinates of the unknowns.

#include "engine/model/problem.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

/// The nodes that a matrix's coordinates make. Fields share a node where they share a place.
struct Sites {
    std::vector<Point> points;
    std::vector<Index> ofRow;
};

/// Gathers the rows at each place, and sets each field's components to its commonest number of rows at a place.
/// Where a field `isSized` its components stay. Further rows at a place, as on both sides of a crack, make further
/// sites. Throws InputError.
Sites gatherSites(Problem& problem, std::span<const Point> pointOfRow, const std::vector<bool>& isSized,
                  TaskControl& control);

/// Makes the sites the problem's nodes, drawn as points.
void placeAsPoints(Problem& problem, const Sites& sites);

} // namespace residua
