#pragma once

#include "kernels/solvers/settings.hpp"
#include "kernels/sparse/operator.hpp"

namespace residua {

bool usesKernel(const SolveSettings& settings, std::string_view name);

/// The forms of one matrix on one executor, each made when it is first asked for and then shared.
class DeviceMatrix {
public:
    /// `matrix` must outlive all that this hands out.
    DeviceMatrix(Executor& exec, const Matrix& matrix, Packing packing);

    const Matrix& host() const { return matrix_; }
    /// In compressed rows, even if it was given dense.
    const Matrix& sparseHost();
    std::shared_ptr<const DeviceCsr> csr();
    template <class Real>
    std::shared_ptr<const Operator<Real>> product();
    Buffer<double> diagonal();

    /// Renumbers a large matrix whose columns are scattered, so that products read the vector from the cache and need
    /// only short indices. Call it first: csr(), product() and diagonal() then follow order(), and the host's forms do
    /// not.
    void narrowBand();
    /// The unknown at each position; empty if each is at its own.
    const Buffer<Index>& order() const { return order_; }

    /// Lets go of what only set-up needed.
    void endSetup() { csr_.reset(); }

private:
    Executor& exec_;
    const Matrix& matrix_;
    Packing packing_;
    std::optional<Matrix> compressed_;
    Buffer<Index> order_;
    std::shared_ptr<const DeviceCsr> csr_;
    std::tuple<std::shared_ptr<Operator<double>>, std::shared_ptr<Operator<float>>> products_;
};

/// 1 / d for each element, or zero where d is.
template <class Real>
Buffer<Real> reciprocals(Executor& exec, const Buffer<double>& values);

} // namespace residua
