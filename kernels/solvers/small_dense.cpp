#include "kernels/solvers/small_dense.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/QR>

namespace residua {

Interval tridiagonalSpectrum(std::span<const double> diagonal, std::span<const double> offDiagonal) {
    const auto n = static_cast<Eigen::Index>(diagonal.size());
    Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
    solver.computeFromTridiagonal(Eigen::VectorXd::Map(diagonal.data(), n),
                                  Eigen::VectorXd::Map(offDiagonal.data(), n - 1), Eigen::EigenvaluesOnly);
    return {solver.eigenvalues()[0], solver.eigenvalues()[n - 1]};
}

std::vector<double> generalisedInverse(std::span<const double> values, int n) {
    // Read by columns this is the transpose, whose inverse written by columns is the inverse by rows.
    Eigen::MatrixXd matrix = Eigen::MatrixXd::Map(values.data(), n, n);
    // With a unit diagonal, a small pivot means a null vector and not a small coefficient.
    const Eigen::VectorXd scale =
        matrix.diagonal().unaryExpr([](double d) { return d != 0 ? 1 / std::sqrt(std::abs(d)) : 1.0; });
    matrix = scale.asDiagonal() * matrix * scale.asDiagonal();
    Eigen::CompleteOrthogonalDecomposition<Eigen::MatrixXd> factors;
    factors.setThreshold(1e-12).compute(matrix);
    matrix = factors.solve(Eigen::MatrixXd(Eigen::MatrixXd::Identity(n, n)));
    matrix = scale.asDiagonal() * matrix * scale.asDiagonal();
    return {matrix.data(), matrix.data() + matrix.size()};
}

} // namespace residua
