#pragma once

#include "kernels/base/task_control.hpp"
#include "kernels/solvers/device_matrix.hpp"
#include "kernels/solvers/iterative_method.hpp"
#include "kernels/solvers/settings.hpp"
#include "kernels/solvers/solver_spec.hpp"
#include "kernels/solvers/system.hpp"

namespace residua {

/// What one node of a solver's tree is built from: its spec and its matrix, and what the whole run shares. The
/// executor, the matrix and `progress` outlive the node.
struct SetupContext {
    const SolverSpec& spec;
    DeviceMatrix& matrix;
    const LinearSystem& system; ///< for what is known of the matrix; its values may be scaled otherwise
    bool symmetric;

    Executor& exec;
    const SolveSettings& settings;
    Progress* progress;  ///< in device memory
    SolveRecord& record; ///< for notes and the chosen ω
    TaskControl& control;
    /// Set if the matrix does not fit on this device. `exec` then is the CPU.
    std::optional<Device> streamTo = {};
    bool mustBeDefinite = false; ///< the method above needs a symmetric, definite preconditioner

    Index unknowns() const { return matrix.host().rows; }
    bool usesKernel(std::string_view name) const { return spec.chooses(kernelParameter, name); }

    /// For a child that works on this node's matrix.
    SetupContext forChild(const SolverSpec& child) const { return forChild(child, matrix, system, symmetric); }
    /// For one that works on another, such as a coarse level's or a block's.
    SetupContext forChild(const SolverSpec& child, DeviceMatrix& its, const LinearSystem& known,
                          bool isSymmetric) const {
        return {child,
                its,
                known,
                isSymmetric,
                exec,
                settings,
                progress,
                record,
                control,
                streamTo,
                mustBeDefinite || spec.traits().needsSymmetry};
    }
};

/// Builds the operator that context.spec describes, with all its children.
template <class Real>
std::unique_ptr<LinearOperator<Real>> makeOperator(const SetupContext& context);

template <class Real>
struct Setup : SetupContext {
    /// Builds the preconditioner at once, so that its set-up has the memory that the method's vectors will take.
    explicit Setup(const SetupContext& context) : SetupContext(context) {
        if (const SolverSpec* child = spec.preconditioner())
            preconditioner = makeOperator<Real>(forChild(*child));
    }

    std::unique_ptr<LinearOperator<Real>> preconditioner; ///< for the node to take; may be null

    Buffer<Real> vector() const { return Buffer<Real>::zeros(exec, unknowns()); }
    std::shared_ptr<const Operator<Real>> product() const { return matrix.template product<Real>(); }
    Buffer<Real> inverseDiagonal() const { return reciprocals<Real>(exec, matrix.diagonal()); }
};

template <class Real>
std::unique_ptr<LinearOperator<Real>> makeOperator(const SetupContext& context) {
    Setup<Real> setup(context);
    return context.spec.type().make.linearOperator(setup);
}

/// Likewise for the method at the root.
template <class Real>
std::unique_ptr<IterativeMethod<Real>> makeMethod(const SetupContext& context) {
    Setup<Real> setup(context);
    return context.spec.type().make.method(setup);
}

template <template <class> class Product, template <class> class Made, class Real, auto... Arguments>
std::unique_ptr<Product<Real>> construct(Setup<Real>& setup) {
    return std::make_unique<Made<Real>>(setup, Arguments...);
}

/// The factory of an IterativeMethod or a LinearOperator whose constructor takes a Setup and then the Arguments.
template <template <class> class Made, auto... Arguments>
Factory factoryOf() {
    Factory factory;
    if constexpr (std::is_base_of_v<IterativeMethod<double>, Made<double>>)
        factory.method = {construct<IterativeMethod, Made, double, Arguments...>,
                          construct<IterativeMethod, Made, float, Arguments...>};
    else
        factory.linearOperator = {construct<LinearOperator, Made, double, Arguments...>,
                                  construct<LinearOperator, Made, float, Arguments...>};
    return factory;
}

} // namespace residua
