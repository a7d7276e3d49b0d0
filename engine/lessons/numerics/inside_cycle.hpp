#pragma once

// Smoothed aggregation on a square grid, with its cycle looked into.

#include "kernels/base/task_control.hpp"
#include "kernels/solvers/solve_record.hpp"
#include "kernels/solvers/system.hpp"

#include <array>

namespace residua {

/// Diffusion that conducts 1 along a direction, and `across` at right angles to it.
struct Anisotropy {
    double across = 1;
    double degrees = 0; ///< of that direction, from the rows
};

struct CycleMoment {
    enum class After { start, smoothingDown, restriction, exactSolve, correction, smoothingUp };

    After after;
    std::size_t level;
    std::vector<double> error; ///< of that level's equation; each cell of the grid has its aggregate's value
};

struct InspectedMultigrid {
    std::shared_ptr<const LinearSystem> system;
    std::vector<MultigridLevel> levels;
    /// For each level and cell, the unknown of that level which stands for the cell, or -1.
    std::vector<std::vector<Index>> unknownOfCell;
    std::vector<CycleMoment> moments; ///< of one cycle, on an error with smooth and rough parts

    std::vector<double> history;  ///< the relative residual, when cycles are repeated as a method of their own
    std::vector<double> survivor; ///< what many cycles leave of a random error, with 1 as its largest magnitude
    double rate = 0;              ///< by which a cycle multiplies that
    SolveRecord withCg;
};

/// With so many unknowns a side. `strength` is the parameter of +amg. Throws Cancelled.
InspectedMultigrid inspectMultigrid(int side, Anisotropy anisotropy, double strength, TaskControl& control);

/// The root mean square of the differences between neighbouring cells along the rows, and down the columns, over that
/// of the values.
std::array<double, 2> roughnessOf(std::span<const double> values, int side);

} // namespace residua
