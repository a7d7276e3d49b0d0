#pragma once

#include "kernels/solvers/setup.hpp"
#include "kernels/solvers/streaming/link.hpp"

namespace residua::streaming {

/// Jacobi's method with several sweeps for each upload. Null unless the matrix's band is narrow enough.
template <class Real>
std::unique_ptr<IterativeMethod<Real>> makeWavefront(Setup<Real>& setup, const Target& target);

} // namespace residua::streaming
