#pragma once

#include "kernels/solvers/steps.cuh"
#include "kernels/sparse/passes.cuh"

namespace residua {

/// M⁻¹ v as a kernel sees it. A diagonal M costs no kernel of its own, and no M costs nothing.
template <class Real>
struct PreconditionedView {
    const Real* inverseDiagonal; ///< null unless M is diagonal
    Real* stored;                ///< null if there is no M

    /// Element i, given v[i].
    RESIDUA_HD Real at(Index i, Real v) const {
        return inverseDiagonal != nullptr ? inverseDiagonal[i] * v : stored != nullptr ? stored[i] : v;
    }
    /// For the kernel that writes v[i], if a product will need all of M⁻¹ v.
    RESIDUA_HD void follow(Index i, Real v) const {
        if (inverseDiagonal != nullptr)
            stored[i] = inverseDiagonal[i] * v;
    }
};

/// An iteration of so many products, each with one application of `m`, and so many passes over a vector.
template <class Real>
IterationCost krylovCost(const Operator<Real>& a, const LinearOperator<Real>* m, int products, double vectors) {
    const IterationCost each = m != nullptr ? m->cost() : IterationCost{};
    return {products * (1 + each.products), products * (a.bytes() + each.bytes) + vectors * sizeof(Real) * a.rows()};
}

/// A vector v together with M⁻¹ v.
template <class Real>
class PreconditionedVector {
public:
    PreconditionedVector(const Setup<Real>& setup, LinearOperator<Real>* m)
        : m_(m), plain_(setup.vector()), preconditioned_(m != nullptr ? setup.vector() : Buffer<Real>()) {}

    Buffer<Real>& plain() { return plain_; }
    const Real* preconditioned() const { return m_ != nullptr ? preconditioned_.data() : plain_.data(); }
    PreconditionedView<Real> view() const {
        return {m_ != nullptr ? m_->inverseDiagonal() : nullptr, preconditioned_.data()};
    }

    bool needsOwnPass() const { return m_ != nullptr && m_->inverseDiagonal() == nullptr; }
    /// Queues M⁻¹ v, unless the kernel that wrote v has seen to it.
    void complete() {
        if (needsOwnPass())
            precondition();
    }
    void precondition() {
        if (m_ != nullptr)
            m_->apply(plain_.data(), preconditioned_.data());
    }

private:
    LinearOperator<Real>* m_;
    Buffer<Real> plain_, preconditioned_;
};

} // namespace residua
