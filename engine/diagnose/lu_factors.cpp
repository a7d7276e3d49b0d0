#include "engine/diagnose/lu_factors.hpp"

#include "kernels/sparse/equilibration.hpp"

#include <Eigen/SparseLU>

#include <future>
#include <thread>

namespace residua {
namespace {

using Sparse = Eigen::SparseMatrix<double>;
using EigenFactors = Eigen::SparseLU<Sparse>;

Sparse toEigen(const Matrix& matrix, const Equilibration& by) {
    std::vector<Eigen::Triplet<double>> entries;
    for (Index row = 0; row < matrix.rows; ++row)
        matrix.forEachInRow(row, [&](Index column, double value) {
            entries.emplace_back(row, column, std::ldexp(value, by.rows[row] + by.columns[column]));
        });
    Sparse sparse(matrix.rows, matrix.cols);
    sparse.setFromTriplets(entries.begin(), entries.end());
    return sparse;
}

/// Eigen cannot be interrupted, so it works on a thread of its own that a cancelled run leaves behind.
std::unique_ptr<EigenFactors> factoriseByEigen(Sparse a, TaskControl& control) {
    std::packaged_task task([a = std::move(a)] { return std::make_unique<EigenFactors>(a); });
    auto factors = task.get_future();
    std::thread(std::move(task)).detach();
    while (factors.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready)
        control.report("Factorising", -1);
    return factors.get();
}

void scale(const double* from, const std::vector<int>& exponents, double* to) {
    for (std::size_t k = 0; k < exponents.size(); ++k)
        to[k] = std::ldexp(from[k], exponents[k]);
}

} // namespace

InverseProduct factoriseMatrix(const Matrix& matrix, bool symmetric, TaskControl& control) {
    const auto by = std::make_shared<const Equilibration>(equilibrate(matrix, symmetric, control));
    const std::shared_ptr<EigenFactors> factors = factoriseByEigen(toEigen(matrix, *by), control);
    if (factors->info() != Eigen::Success)
        return {};
    return [factors, by](const double* b, double* x, bool transposed) {
        Eigen::VectorXd given(factors->rows()), found;
        scale(b, transposed ? by->columns : by->rows, given.data());
        if (transposed)
            found = factors->transpose().solve(given);
        else
            found = factors->solve(given);
        scale(found.data(), transposed ? by->rows : by->columns, x);
    };
}

} // namespace residua
