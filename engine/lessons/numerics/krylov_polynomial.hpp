#pragma once

// CG on a diagonal matrix, where its residual is a polynomial's values at the eigenvalues.

#include "kernels/base/task_control.hpp"
#include "kernels/solvers/system.hpp"

#include <span>

namespace residua {

/// Eigenvalues that are evenly spaced about a centre.
struct Cluster {
    double centre = 1, halfWidth = 0;
    int count = 1;
};
/// Ascending.
std::vector<double> eigenvaluesOf(std::span<const Cluster> clusters);

struct ResidualPolynomials {
    std::shared_ptr<const LinearSystem> system; ///< with b all ones
    std::vector<double> history;                ///< down to the usual tolerance
    /// For each iteration, p with r = p(A) b: at the eigenvalues, and at the places that were asked for.
    std::vector<std::vector<double>> atEigenvalues, atPlaces;
};
/// All the eigenvalues and places are positive. Throws Cancelled.
ResidualPolynomials polynomialsOfCg(std::span<const double> eigenvalues, std::span<const double> places,
                                    TaskControl& control);

/// Of all polynomials of a degree that are 1 at zero, the least on an interval, at `place`.
double chebyshevResidual(int degree, double least, double greatest, double place);

} // namespace residua
