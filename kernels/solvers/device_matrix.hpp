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
    /// A CPU multiplies by the rows as they are if a packed copy, beside all that the executor holds so far, would take
    /// the solve past three times their memory. So a preconditioner asks for this last.
    template <class Real>
    std::shared_ptr<const Operator<Real>> product();
    Buffer<double> diagonal();

    /// Says that the user's own matrix is held too, which leaves a CPU less room.
    void countAsCopy() { isCopy_ = true; }
    /// Likewise for a mesh. One as large as a scalar problem's seldom leaves room, so there speed comes first.
    void countMesh(std::size_t bytes) { meshBytes_ = bytes; }
    /// Renumbers a large matrix whose columns are scattered, so that products read the vector from the cache and need
    /// only short indices. Call it first: csr(), product() and diagonal() then follow order(), and the host's forms do
    /// not.
    void narrowBand();
    /// The unknown at each position; empty if each is at its own.
    const Buffer<Index>& order() const { return order_; }

    /// Lets go of what only set-up needed.
    void endSetup() { csr_.reset(); }

private:
    template <class Real>
    Operator<Real> makeProduct();
    std::size_t roomForPacking() const;

    Executor& exec_;
    const Matrix& matrix_;
    Packing packing_;
    bool isCopy_ = false;
    std::size_t meshBytes_ = 0;
    std::optional<Matrix> compressed_;
    Buffer<Index> order_;
    std::shared_ptr<DeviceCsr> csr_;
    std::tuple<std::shared_ptr<Operator<double>>, std::shared_ptr<Operator<float>>> products_;
};

/// 1 / d for each element, or zero where d is.
template <class Real>
Buffer<Real> reciprocals(Executor& exec, const Buffer<double>& values);

} // namespace residua
