#pragma once

#include "kernels/base/task_control.hpp"
#include "kernels/solvers/device_matrix.hpp"
#include "kernels/solvers/iterative_method.hpp"
#include "kernels/solvers/methods.hpp"
#include "kernels/solvers/system.hpp"

namespace residua {

/// What a method or a preconditioner is built from. The executor, the matrix and `progress` outlive it.
struct SetupContext {
    Executor& exec;
    DeviceMatrix& matrix;
    const LinearSystem& system; ///< for what is known of the matrix; its values may be scaled otherwise
    bool symmetric;
    const SolveSettings& settings;
    Progress* progress;  ///< in device memory
    SolveRecord& record; ///< for notes and the chosen ω
    TaskControl& control;
    /// Set if the matrix does not fit on this device. `exec` then is the CPU.
    std::optional<Device> streamTo;

    Index unknowns() const { return matrix.host().rows; }
};

template <class Real>
struct Setup : SetupContext {
    std::unique_ptr<Preconditioner<Real>> preconditioner; ///< for a Krylov method to take; may be null

    Buffer<Real> vector() const { return Buffer<Real>::zeros(exec, unknowns()); }
    std::shared_ptr<const Operator<Real>> product() const { return matrix.template product<Real>(); }
    Buffer<Real> inverseDiagonal() const { return reciprocals<Real>(exec, matrix.diagonal()); }
};

template <template <class> class Product, template <class> class Made, class Real, auto... Arguments>
std::unique_ptr<Product<Real>> construct(Setup<Real>& setup) {
    return std::make_unique<Made<Real>>(setup, Arguments...);
}

/// The factory of a class template whose constructor takes a Setup and then the Arguments.
template <template <class> class Product, template <class> class Made, auto... Arguments>
Factory<Product> factoryOf() {
    return {construct<Product, Made, double, Arguments...>, construct<Product, Made, float, Arguments...>};
}

} // namespace residua
