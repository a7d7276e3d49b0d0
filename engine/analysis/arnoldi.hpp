#pragma once

#include "kernels/solvers/lanczos.hpp"

#include <complex>

namespace residua {

struct RitzValues {
    std::vector<std::complex<double>> values; ///< by ascending modulus; empty if the products overflowed
    /// Estimates of how far the first and the last lie from eigenvalues, as shares of their size. They allow for the
    /// eigenvalues' own sensitivity, which is vast for a matrix that is far from normal.
    double leastError = 1, greatestError = 1;
    std::vector<double> leastVector, greatestVector; ///< the real parts of their Ritz vectors
    std::vector<double> hessenberg;                  ///< the square matrix whose eigenvalues they are, by columns
};

/// Arnoldi's estimates of a square matrix's eigenvalues, on the host. It stops when `isEnough`, or after so many steps.
RitzValues arnoldi(const LinearMap& matrix, std::span<const double> start, int mostSteps,
                   const std::function<bool(const RitzValues&)>& isEnough);

} // namespace residua
