#include "kernels/solvers/lanczos.hpp"

#include "kernels/sparse/product.cuh"

#include <cmath>

namespace residua {
namespace {

// The vectors are not normalised; inner products are weighted by |D|, in which D⁻¹A is symmetric.

struct Seed {
    const double* d;
    double mean;
    double* v;
    RESIDUA_HD double operator()(Index i) const {
        v[i] = d[i] != 0 ? mean + (hashToUnit(i) - 0.5) / (mean != 0 ? 1 : sqrt(fabs(d[i]))) : 0;
        return fabs(d[i]) * v[i] * v[i];
    }
};

struct DivideByDiagonal {
    const double *d, *v;
    double* w;
    RESIDUA_HD double operator()(Index i, double product) const {
        w[i] = d[i] != 0 ? product / d[i] : 0;
        return fabs(d[i]) * w[i] * v[i];
    }
};

struct Orthogonalise {
    const double *d, *previous, *v;
    double ofW, ofV, ofPrevious;
    double* w;
    RESIDUA_HD double operator()(Index i) const {
        w[i] = ofW * w[i] - ofV * v[i] - ofPrevious * previous[i];
        return fabs(d[i]) * w[i] * w[i];
    }
};

} // namespace

Lanczos::Lanczos(const Operator<double>& a, const Buffer<double>& diagonal, bool smoothStart)
    : a_(a), diagonal_(diagonal), previous_(Buffer<double>::zeros(a.executor(), a.rows())),
      current_(a.executor(), a.rows()), next_(a.executor(), a.rows()),
      currentNorm_(
          std::sqrt(sumOf(a.executor(), a.rows(), Seed{diagonal.data(), smoothStart ? 1.0 : 0.0, current_.data()}))) {}

Interval Lanczos::advance(int steps) {
    Executor& exec = a_.executor();
    const double* d = diagonal_.data();
    Buffer<double> dot(exec, 1);
    for (int step = 0; step < steps && !exact_; ++step) {
        multiply(a_, current_.data(), DivideByDiagonal{d, current_.data(), next_.data()}, StoreAt<double>{dot.data()});
        const double alpha = dot.read() / (currentNorm_ * currentNorm_), beta = betas_.empty() ? 0 : betas_.back();
        const double norm = std::sqrt(sumOf(exec, a_.rows(),
                                            Orthogonalise{d, previous_.data(), current_.data(), 1 / currentNorm_,
                                                          alpha / currentNorm_, beta / previousNorm_, next_.data()}));
        alphas_.push_back(alpha);
        betas_.push_back(norm);
        exact_ = !(norm > 1e-12 * std::abs(alpha));
        previous_.swap(current_);
        current_.swap(next_);
        previousNorm_ = std::exchange(currentNorm_, norm);
    }
    return tridiagonalSpectrum(alphas_, betas_);
}

} // namespace residua
