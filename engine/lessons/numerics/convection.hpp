#pragma once

// Krylov methods on convection and diffusion, and how jagged their curves are.

#include "kernels/base/task_control.hpp"
#include "kernels/solvers/solve_record.hpp"
#include "kernels/solvers/system.hpp"

namespace residua {

constexpr int flowSide = 32;

struct FlowSolve {
    std::string title;
    SolveRecord record;
    std::vector<double> residuals; ///< the true one at every iteration
    std::vector<double> solution;
    std::shared_ptr<const LinearSystem> system;

    /// The iterations in which the residual grew.
    int rises() const;
    /// The largest factor by which an iteration changed it.
    double worstJump() const;
    /// The largest share of the method's own figure, its bound for QMRCGSTAB, that it ever was.
    double shareOfEstimate() const;
};

/// On convdiff2d with flowSide unknowns a side. Throws Cancelled or Unsuitable.
FlowSolve solveFlow(double peclet, const std::string& method, TaskControl& control);

} // namespace residua
