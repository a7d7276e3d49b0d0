#pragma once

// The paths that methods take to the solution of a symmetric 2 × 2 system.

#include "kernels/base/task_control.hpp"
#include "kernels/solvers/verdict.hpp"

#include <optional>
#include <vector>

namespace residua {

using Pair = std::array<double, 2>;

struct TwoByTwo {
    double a11, a12, a22;
    Pair b;

    /// ½ xᵀAx - bᵀx, whose gradient vanishes at a solution.
    double energy(Pair x) const;
    /// Zero if it is zero but for rounding.
    double determinant() const;
    /// Ascending.
    Pair eigenvalues() const;
    /// Nothing if the matrix is singular.
    std::optional<Pair> solution() const;
};

struct SolverPath {
    static constexpr int mostSteps = 300;
    static constexpr double tolerance = 1e-6;

    std::vector<Pair> points;      ///< the start, then one for each step
    std::vector<double> residuals; ///< at each point, over the start's
    Verdict verdict = Verdict::limit;

    int steps() const { return static_cast<int>(points.size()) - 1; }
};

/// The first step of CG, again and again.
constexpr std::string_view steepestDescent = "steepest-descent";

/// `method` is one of the table's or steepestDescent; `omega` is for SOR alone. Throws Cancelled.
SolverPath pathOf(const TwoByTwo& system, Pair start, std::string_view method, double omega, TaskControl& control);

} // namespace residua
