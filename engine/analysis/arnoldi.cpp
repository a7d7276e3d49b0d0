#include "engine/analysis/arnoldi.hpp"

#include <Eigen/Eigenvalues>

#include <algorithm>
#include <limits>

namespace residua {
namespace {

using Eigen::MatrixXd, Eigen::VectorXd;
using Complex = std::complex<double>;

/// The estimates that a Hessenberg matrix gives, with the vectors still in the basis's coordinates. `leftOut` is the
/// entry below its last.
RitzValues ritzValuesOf(const MatrixXd& hessenberg, double leftOut) {
    const Eigen::EigenSolver<MatrixXd> right(hessenberg), left(MatrixXd(hessenberg.transpose()));
    if (right.info() != Eigen::Success || left.info() != Eigen::Success)
        return {};
    const Eigen::MatrixXcd rightVectors = right.eigenvectors(), leftVectors = left.eigenvectors();
    const auto nearest = [](const Eigen::VectorXcd& values, Complex value) {
        return std::ranges::min_element(values, {}, [=](Complex other) { return std::abs(other - value); }) -
               values.begin();
    };
    const auto examine = [&](Complex value, double& error, std::vector<double>& vector) {
        const Complex* x = rightVectors.col(nearest(right.eigenvalues(), value)).data();
        const Complex* y = leftVectors.col(nearest(left.eigenvalues(), value)).data();
        Complex overlap = 0;
        for (Eigen::Index k = 0; k < hessenberg.rows(); ++k) {
            overlap += x[k] * y[k];
            vector.push_back(x[k].real());
        }
        const double rounding = std::numeric_limits<double>::epsilon() * hessenberg.norm();
        error = (leftOut * std::abs(x[hessenberg.rows() - 1]) + rounding) / std::abs(overlap * value);
    };
    RitzValues ritz{{right.eigenvalues().begin(), right.eigenvalues().end()}};
    ritz.hessenberg.assign(hessenberg.data(), hessenberg.data() + hessenberg.size());
    std::ranges::sort(ritz.values, {}, [](Complex value) { return std::abs(value); });
    examine(ritz.values.front(), ritz.leastError, ritz.leastVector);
    examine(ritz.values.back(), ritz.greatestError, ritz.greatestVector);
    return ritz;
}

} // namespace

RitzValues arnoldi(const LinearMap& matrix, std::span<const double> start, int mostSteps,
                   const std::function<bool(const RitzValues&)>& isEnough) {
    const Eigen::Index n = std::ssize(start), most = std::min<Eigen::Index>(mostSteps, n);
    std::vector<VectorXd> basis{VectorXd::Map(start.data(), n).normalized()};
    MatrixXd hessenberg = MatrixXd::Zero(most + 1, most);
    RitzValues ritz;
    for (Eigen::Index steps = 1, nextLook = 20; steps <= most; ++steps) {
        VectorXd next(n);
        matrix(basis.back().data(), next.data());
        const double size = next.norm();
        if (!std::isfinite(size))
            return {};
        for (int pass = 0; pass < 2; ++pass) { // the second takes out what rounding left
            for (Eigen::Index k = 0; k < steps; ++k) {
                const double share = basis[k].dot(next);
                next -= share * basis[k];
                hessenberg(k, steps - 1) += share;
            }
        }
        const double leftOut = hessenberg(steps, steps - 1) = next.norm();
        const bool complete = leftOut <= 1e-15 * size;
        if (complete || steps == nextLook || steps == most) {
            ritz = ritzValuesOf(hessenberg.topLeftCorner(steps, steps), leftOut);
            if (complete || ritz.values.empty() || isEnough(ritz))
                break;
            nextLook += nextLook / 2;
        }
        basis.emplace_back(next / leftOut);
    }
    for (std::vector<double>* vector : {&ritz.leastVector, &ritz.greatestVector}) {
        VectorXd sum = VectorXd::Zero(n);
        for (std::size_t k = 0; k < vector->size(); ++k)
            sum += (*vector)[k] * basis[k];
        vector->assign(sum.begin(), sum.end());
    }
    return ritz;
}

} // namespace residua
