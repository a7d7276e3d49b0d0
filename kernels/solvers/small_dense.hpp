#pragma once

// Dense linear algebra on the host, for the few hundred unknowns that set-up is left with.

#include <span>
#include <vector>

namespace residua {

struct Interval {
    double least;
    double greatest;
};

/// The extreme eigenvalues of a symmetric tridiagonal matrix.
Interval tridiagonalSpectrum(std::span<const double> diagonal, std::span<const double> offDiagonal);

/// The inverse of an n × n matrix given row by row; a generalised inverse if it is singular.
std::vector<double> generalisedInverse(std::span<const double> values, int n);

} // namespace residua
