#pragma once

// Successive over-relaxation has three forms; sor.cpp picks the form and ω.

#include "kernels/solvers/setup.hpp"

namespace residua {

/// Red/black, on the set-up's stencil.
template <class Real>
std::unique_ptr<Iteration<Real>> makeGridSor(Setup<Real>& setup, double omega);

/// Colour by colour, on any matrix.
template <class Real>
std::unique_ptr<Iteration<Real>> makeMulticolourSor(Setup<Real>& setup, double omega);

/// Row after row, on one CPU thread.
template <class Real>
std::unique_ptr<Iteration<Real>> makeSerialGaussSeidel(Setup<Real>& setup);

} // namespace residua
