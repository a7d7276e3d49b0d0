#pragma once

// Small nonsymmetric matrices whose eigenvalues are known, for GMRES and Arnoldi's method.

#include "engine/analysis/arnoldi.hpp"
#include "kernels/solvers/system.hpp"

namespace residua {

struct KnownSpectrum {
    std::shared_ptr<const LinearSystem> system;
    std::vector<std::complex<double>> eigenvalues;
};

/// A normal matrix with 80 eigenvalues that fill a disc of radius 1, and some more that are real. A flat one has only
/// their real parts, and is symmetric.
KnownSpectrum discSpectrum(double centre, std::span<const double> outliers = {}, bool isFlat = false);
/// It moves each value of a vector on by one place, and b is the first unit vector.
KnownSpectrum cyclicShift(int unknowns);
/// Eigenvalues evenly from 1 to 2 on its diagonal, and minus `coupling` just above it.
KnownSpectrum upperBidiagonal(int unknowns, double coupling);

/// So many steps from b, or as many as there can be.
RitzValues arnoldiSteps(const LinearSystem& system, int steps);

/// The least singular value of z - A, for an upper bidiagonal A: the least change to A that makes z an eigenvalue.
double distanceToEigenvalue(const Matrix& bidiagonal, std::complex<double> z);

} // namespace residua
