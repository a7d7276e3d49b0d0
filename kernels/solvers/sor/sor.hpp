#pragma once

// Successive over-relaxation has four forms; sor.cpp picks the form and ω.

#include "kernels/solvers/setup.hpp"

namespace residua {

/// Red/black, on the set-up's stencil.
template <class Real>
std::unique_ptr<IterativeMethod<Real>> makeGridSor(Setup<Real>& setup, double omega);

/// The same iterates, from several sweeps for each trip to memory.
template <class Real>
std::unique_ptr<IterativeMethod<Real>> makeBlockedSor(Setup<Real>& setup, double omega);

/// Colour by colour, on any matrix.
template <class Real>
std::unique_ptr<IterativeMethod<Real>> makeMulticolourSor(Setup<Real>& setup, double omega);

/// Row after row, on one CPU thread.
template <class Real>
std::unique_ptr<IterativeMethod<Real>> makeSerialGaussSeidel(Setup<Real>& setup);

} // namespace residua
