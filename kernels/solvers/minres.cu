// MINRES (Paige and Saunders, 1975), for symmetric matrices that need not be definite, in two kernels an iteration.
//
// Lanczos's vectors u are left unnormalised, with β² = u·M⁻¹u, and so are the directions w, by the pivot γ. The
// rotations give the residual's norm only in the inner product of M⁻¹. The one that is reported is the Euclidean norm
// of r = s² r - (φ / γ) u, which costs one more vector and no pass.

#include "kernels/solvers/krylov.cuh"

#include <tuple>

namespace residua {
namespace {

struct MinresScalars {
    double sign = 1; ///< of M, which may be negative definite
    double beta = 0, phiBar = 0;
    double cosine = -1, sine = 0, deltaBar = 0, gammaBar = 0; ///< the last rotation, and what it leaves
    double inverseGamma = 0;
    // The factors of the next kernels.
    double normaliser = 0, ofU = 0, ofOldU = 0, ofW = 0, ofOldW = 0;
    /// φ / γ: how far x has yet to move along w, and r along u. They do when those are next read, which saves a pass.
    double owed = 0;
};

template <class Real>
struct Magnitude {
    const Real* values;
    Real* magnitudes;
    RESIDUA_HD void operator()(Index i) const { magnitudes[i] = values[i] < 0 ? -values[i] : values[i]; }
};

template <class Real>
struct Begin {
    const Real* b;
    Real* u;
    PreconditionedView<Real> z;
    RESIDUA_HD void operator()(Index i) const {
        u[i] = b[i];
        z.follow(i, b[i]);
    }
};

/// Overwrites the old u with A v less its part along that u, where v = ±M⁻¹u / β.
template <class Real>
struct LanczosProject {
    const MinresScalars* scalars;
    const Real* z;
    Real* oldU;

    RESIDUA_HD Sums<1> operator()(Index i, Real product) const {
        const Real direction = z[i];
        const Real y = static_cast<Real>(scalars->normaliser) * product - static_cast<Real>(scalars->ofOldU) * oldU[i];
        oldU[i] = y;
        return {{times(direction, y)}};
    }
};

/// Takes α into the tridiagonal matrix's new column, and applies the last rotation to it.
struct RotateColumn {
    MinresScalars* scalars;
    Progress* progress;

    RESIDUA_HD void operator()(const Sums<1>& sums) const {
        MinresScalars& is = *scalars;
        const double alpha = is.normaliser * sums[0];
        if (!std::isfinite(alpha))
            progress->stop(brokeDown);
        is.ofU = alpha / is.beta;
        is.ofW = (is.cosine * is.deltaBar + is.sine * alpha) * is.inverseGamma;
        is.gammaBar = is.sine * is.deltaBar - is.cosine * alpha;
    }
};

/// u·M⁻¹u, and the terms of the next residual's square: r·r, r·u and u·u.
template <class Real>
struct LanczosSums {
    const Real *u, *r;
    PreconditionedView<Real> z;

    RESIDUA_HD Sums<4> of(Index i, Real ownU, Real ownR) const {
        return {{times(ownU, z.at(i, ownU)), times(ownR, ownR), times(ownR, ownU), times(ownU, ownU)}};
    }
    RESIDUA_HD Sums<4> operator()(Index i) const { return of(i, u[i], r[i]); }
};

/// Pays what x and r are owed, and finds the next u and w. Vectors shift in place, so that every step is the same.
template <class Real>
struct Recur {
    const MinresScalars* scalars;
    const Real* z;
    Real *x, *r, *u, *oldU, *w, *oldW;
    LanczosSums<Real> sums;

    RESIDUA_HD Sums<4> operator()(Index i) const {
        const MinresScalars& is = *scalars;
        const auto owed = static_cast<Real>(is.owed);
        const Real lastU = u[i], lastW = w[i];
        const Real nextX = x[i] + owed * lastW;
        const Real nextR = static_cast<Real>(is.sine * is.sine) * r[i] - owed * lastU;
        const Real nextU = oldU[i] - static_cast<Real>(is.ofU) * lastU;
        const Real nextW = static_cast<Real>(is.normaliser) * z[i] - static_cast<Real>(is.ofW) * lastW -
                           static_cast<Real>(is.ofOldW) * oldW[i];
        const Sums<4> result = sums.of(i, nextU, nextR);
        x[i] = nextX;
        r[i] = nextR;
        oldU[i] = lastU;
        u[i] = nextU;
        oldW[i] = lastW;
        w[i] = nextW;
        sums.z.follow(i, nextU);
        return result;
    }
};

/// What to do with those sums: take them as the first, end a step with the rotation that removes β, or nothing.
struct Rotate {
    enum When { atStart, afterStep, notYet };
    When when;
    MinresScalars* scalars;
    Progress* progress;

    RESIDUA_HD void operator()(const Sums<4>& sums) const {
        if (when == atStart) {
            const double beta = sqrt(fabs(sums[0]));
            *scalars = {sums[0] < 0 ? -1.0 : 1.0, beta, beta};
            scalars->sine = 1; // so that the first step keeps r
            scalars->normaliser = scalars->sign / beta;
        } else if (when == afterStep) {
            endStep(*scalars, sums);
        }
    }

    RESIDUA_HD void endStep(MinresScalars& is, const Sums<4>& sums) const {
        const double square = is.sign * sums[0], beta = sqrt(fmax(square, 0.0)), gamma = hypot(is.gammaBar, beta);
        is.owed = 0;
        if (square < 0 || !std::isfinite(square) || gamma == 0) {
            progress->stop(square < 0 ? indefinitePreconditioner : brokeDown);
            return;
        }
        is.ofOldW = is.sine * beta * is.inverseGamma;
        is.deltaBar = -is.cosine * beta;
        is.inverseGamma = 1 / gamma;
        is.cosine = is.gammaBar / gamma;
        is.sine = beta / gamma;
        is.owed = is.cosine * is.phiBar / gamma;
        is.phiBar *= is.sine;
        is.ofOldU = beta / is.beta;
        is.beta = beta;
        is.normaliser = is.sign / beta;

        // Where the terms cancel, only their rounding is known to bound what is left.
        const double kept = is.sine * is.sine, first = kept * kept * sums[1];
        const double all = first - 2 * kept * is.owed * sums[2] + is.owed * is.owed * sums[3];
        progress->record(sqrt(fmax(all, 0x1p-50 * first)));
    }
};

template <class Real>
struct AdvanceAlongDirection {
    const MinresScalars* scalars;
    const Real *x, *w;
    Real* moved;
    /// After a breakdown nothing is owed, and w need not be finite.
    RESIDUA_HD void operator()(Index i) const {
        moved[i] = scalars->owed != 0 ? x[i] + static_cast<Real>(scalars->owed) * w[i] : x[i];
    }
};

template <class Real>
class Minres final : public IterativeMethod<Real> {
public:
    explicit Minres(Setup<Real>& setup)
        : exec_(setup.exec), n_(setup.unknowns()), a_(setup.product()), m_(std::move(setup.preconditioner)),
          progress_(setup.progress), scalars_(exec_, 1), x_(setup.vector()), r_(setup.vector()), u_(setup.vector()),
          oldU_(setup.vector()), w_(setup.vector()), oldW_(setup.vector()), z_(m_ ? setup.vector() : Buffer<Real>()),
          solution_(setup.vector()) {
        // M must be definite, so of a diagonal it is the magnitudes that count.
        if (m_ && m_->inverseDiagonal() != nullptr) {
            weights_ = setup.vector();
            forEach(exec_, n_, Magnitude<Real>{m_->inverseDiagonal(), weights_.data()});
        }
        setup.record.cost = krylovCost(*a_, m_.get(), 1, !m_ ? 15 : needsOwnPass() ? 19 : 18);
    }

    void start(const Real* b) override {
        for (Buffer<Real>* vector : {&x_, &oldU_, &w_, &oldW_})
            vector->clear();
        r_.copyFrom(b);
        forEach(exec_, n_, Begin<Real>{b, u_.data(), view()});
        measure(Rotate::atStart);
    }

    void step(std::int64_t /*done*/) override {
        std::apply([&](const auto&... pass) { (pass.queue(*a_), ...); }, passes());
        if (needsOwnPass())
            measure(Rotate::afterStep);
    }

    bool stepsAtOnce(std::int64_t /*done*/, int count) override {
        return !needsOwnPass() &&
               std::apply([&](const auto&... pass) { return repeatAtOnce(*a_, count, pass...); }, passes());
    }

    const Real* solution(std::int64_t /*done*/) override {
        forEach(exec_, n_, AdvanceAlongDirection<Real>{scalars_.data(), x_.data(), w_.data(), solution_.data()});
        return solution_.data();
    }

private:
    using Passes = std::tuple<ProductPass<Real, LanczosProject<Real>, RotateColumn>, LoopPass<Recur<Real>, Rotate>>;
    Passes passes() {
        MinresScalars* scalars = scalars_.data();
        const Real* z = m_ ? z_.data() : u_.data();
        const LanczosSums<Real> merged{u_.data(), r_.data(), needsOwnPass() ? PreconditionedView<Real>{} : view()};
        const Recur<Real> recur{scalars,      z,         x_.data(),    r_.data(), u_.data(),
                                oldU_.data(), w_.data(), oldW_.data(), merged};
        return {{z, {scalars, z, oldU_.data()}, {scalars, progress_}},
                {recur, {needsOwnPass() ? Rotate::notYet : Rotate::afterStep, scalars, progress_}}};
    }

    bool needsOwnPass() const { return m_ && weights_.empty(); }
    PreconditionedView<Real> view() const { return {weights_.data(), z_.data()}; }

    void measure(Rotate::When when) {
        if (needsOwnPass())
            m_->apply(u_.data(), z_.data());
        reduce(exec_, n_, LanczosSums<Real>{u_.data(), r_.data(), view()}, Rotate{when, scalars_.data(), progress_});
    }

    Executor& exec_;
    Index n_;
    std::shared_ptr<const Operator<Real>> a_;
    std::unique_ptr<LinearOperator<Real>> m_;
    Progress* progress_;
    Buffer<MinresScalars> scalars_;
    Buffer<Real> x_, r_, u_, oldU_, w_, oldW_, z_, solution_;
    Buffer<Real> weights_; ///< empty unless M is diagonal
};

} // namespace

Factory minresFactory() {
    return factoryOf<Minres>();
}

} // namespace residua
