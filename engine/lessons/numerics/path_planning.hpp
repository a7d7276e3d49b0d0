#pragma once

// Path planning with Laplace's equation (Connolly, Burns and Weiss, 1990). The potential u is 1 on walls and 0 at the
// goal, and has no other minimum, so a path that goes downhill ends at the goal.

#include "kernels/base/task_control.hpp"
#include "kernels/sparse/grid.hpp"

namespace residua {

/// A flat grid with a wall all round it.
struct Floor {
    GridShape shape;
    std::vector<std::uint8_t> walls; ///< one flag a cell
    Index goal = 0;                  ///< not a wall

    /// Whether a cell lies in the grid and is no wall.
    bool isFree(Index column, Index row) const {
        return column >= 0 && column < shape.nx && row >= 0 && row < shape.ny && walls[row * shape.nx + column] == 0;
    }
};

/// One corridor, a cell wide, that winds through so many rows from the goal at cell 0. The rows above are open.
Floor serpentine(GridShape shape, Index rows);

/// The fewest moves from each cell to the goal, by breadth-first search; -1 for walls and cells that are cut off.
std::vector<Index> distancesToGoal(const Floor& floor);

struct Potential {
    /// For each cell, something that falls where u does.
    std::vector<double> height;
    /// For each cell, log₁₀(1 - u); minus infinity where nothing is left of the difference.
    std::vector<double> logGap;
    std::int64_t sweeps = 0;
    int stages = 1;
};

/// u itself, by SOR from u = 1, until rounding stops it or after so many sweeps.
Potential plainPotential(const Floor& floor, std::int64_t mostSweeps, TaskControl& control = TaskControl::none());

/// The gap 1 - u to a few digits in every cell, however small it is there. SOR finds it in stages: each fixes the
/// cells that the last one got right, and scales their values up to about 1.
Potential rescaledPotential(const Floor& floor, TaskControl& control = TaskControl::none());

/// The way downhill from every cell.
struct Descent {
    /// The steepest of the eight neighbours, cutting no corner; the cell itself if none is lower.
    std::vector<Index> next;
    std::vector<std::uint8_t> arrives;
};
Descent descend(const Floor& floor, const std::vector<double>& height);

} // namespace residua
