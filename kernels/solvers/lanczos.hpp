#pragma once

#include "kernels/solvers/small_dense.hpp"
#include "kernels/sparse/operator.hpp"

namespace residua {

/// Lanczos's estimates, from inside, of the extreme eigenvalues of D⁻¹A for a symmetric A whose diagonal D has one
/// sign. The start vector is seeded.
class Lanczos {
public:
    /// `smoothStart` leans the start vector towards the constant, which finds the least eigenvalue sooner.
    Lanczos(const Operator<double>& a, const Buffer<double>& diagonal, bool smoothStart);

    /// Takes more steps, fewer if the estimates have become exact, and returns the estimates.
    Interval advance(int steps);
    bool exact() const { return exact_; }

private:
    const Operator<double>& a_;
    const Buffer<double>& diagonal_;
    Buffer<double> previous_, current_, next_;
    std::vector<double> alphas_, betas_;
    double currentNorm_, previousNorm_ = 1;
    bool exact_ = false;
};

} // namespace residua
