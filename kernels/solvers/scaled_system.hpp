#pragma once

#include "kernels/solvers/accuracy.hpp"
#include "kernels/solvers/system.hpp"

namespace residua {

/// A system multiplied by powers of two, which is exact, so that no sum of squares overflows or underflows.
class ScaledSystem {
public:
    /// `system` must outlive this. Its matrix is copied only if its entries are extreme.
    explicit ScaledSystem(const LinearSystem& system);

    const Matrix& matrix() const { return scaledMatrix_ ? *scaledMatrix_ : *system_.matrix; }
    std::span<const double> rhs() const { return rhsExponent_ != 0 ? scaledRhs_ : system_.rhs; }
    /// Empty for zero.
    std::span<const double> start() const { return start_; }
    double rhsNorm() const { return rhsNorm_; }

    bool changesSolution() const { return matrixExponent_ != rhsExponent_; }
    /// Turns a solution of this system into one of the original. False if that lies outside the range of doubles.
    bool unscaleSolution(std::span<double> x) const;
    /// Likewise for the diagonal of the inverse.
    void unscaleInverse(std::span<double> diagonal) const;
    static Outcome outOfRange();

private:
    const LinearSystem& system_;
    int matrixExponent_ = 0, rhsExponent_ = 0;
    std::optional<Matrix> scaledMatrix_;
    std::vector<double> scaledRhs_, start_;
    double rhsNorm_ = 0;
};

} // namespace residua
