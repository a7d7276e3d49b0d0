#pragma once

// Small steps that several methods share.

#include "kernels/solvers/setup.hpp"
#include "kernels/sparse/product.cuh"

#include <cmath>

namespace residua {

/// Sums are taken in double precision whatever the vectors are.
RESIDUA_HD inline double times(double a, double b) {
    return a * b;
}

/// Ends a step whose last pass summed the squares of the residual.
struct RecordNorm {
    Progress* progress;
    RESIDUA_HD void operator()(const Sums<1>& squares) const { progress->record(sqrt(squares[0])); }
};

/// The square of one row of b - A x.
template <class Real>
struct ResidualSquare {
    const Real* b;
    RESIDUA_HD Sums<1> operator()(Index i, Real product) const { return {{times(b[i] - product, b[i] - product)}}; }
};

/// One row of y += A x.
template <class Real>
struct AddProduct {
    Real* y;
    RESIDUA_HD void operator()(Index i, Real product) const { y[i] += product; }
};

/// to = weight D⁻¹ from.
template <class Real>
struct ScaleByDiagonal {
    const Real* inverseDiagonal;
    Real weight;
    const Real* from;
    Real* to;
    RESIDUA_HD void operator()(Index i) const { to[i] = weight * inverseDiagonal[i] * from[i]; }
};

/// One row of next = x + weight D⁻¹ (b - A x). With Measured it returns the square of that row's residual.
template <class Real, bool Measured>
struct JacobiSweep {
    const Real* b;
    const Real* inverseDiagonal;
    Real weight;
    const Real* x;
    Real* next;

    RESIDUA_HD std::conditional_t<Measured, Sums<1>, void> operator()(Index i, Real product) const {
        const Real r = b[i] - product;
        next[i] = x[i] + weight * inverseDiagonal[i] * r;
        if constexpr (Measured)
            return {{times(r, r)}};
    }
};

/// to[i] = from[order[i]].
template <class Real>
struct Gather {
    const Index* order;
    const Real* from;
    Real* to;
    RESIDUA_HD void operator()(Index i) const { to[i] = from[order[i]]; }
};

} // namespace residua
