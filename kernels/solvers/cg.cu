// Preconditioned conjugate gradients (Hestenes and Stiefel, 1952), in three kernels an iteration.

#include "kernels/solvers/factories.hpp"
#include "kernels/solvers/krylov.cuh"

namespace residua {
namespace {

struct Scalars {
    double rz = 0;        ///< r·M⁻¹r
    double curvature = 0; ///< p·Ap
    double alpha = 0, beta = 0;
};

/// Negative definite matrices are fine; a change of sign is not.
RESIDUA_HD bool keepsSign(double before, double now) {
    return before == 0 ? now != 0 : before > 0 ? now > 0 : now < 0;
}

template <class Real>
struct NewDirection {
    const Scalars* scalars;
    const Real* r;
    PreconditionedView<Real> z;
    Real* p;
    RESIDUA_HD void operator()(Index i) const { p[i] = z.at(i, r[i]) + static_cast<Real>(scalars->beta) * p[i]; }
};

template <class Real>
struct Curvature {
    const Real* p;
    Real* q;
    RESIDUA_HD Sums<1> operator()(Index i, Real product) const {
        const Real direction = p[i];
        q[i] = product;
        return {{times(direction, product)}};
    }
};

struct SetAlpha {
    Scalars* scalars;
    Progress* progress;
    RESIDUA_HD void operator()(const Sums<1>& curvature) const {
        if (!keepsSign(scalars->curvature, curvature[0]))
            progress->stop(std::isnan(curvature[0]) ? brokeDown : indefiniteMatrix);
        scalars->curvature = curvature[0];
        scalars->alpha = scalars->rz / curvature[0];
    }
};

template <class Real>
struct ResidualSums {
    const Real* r;
    PreconditionedView<Real> z;
    RESIDUA_HD Sums<2> of(Index i, Real value) const { return {{times(value, value), times(value, z.at(i, value))}}; }
    RESIDUA_HD Sums<2> operator()(Index i) const { return of(i, r[i]); }
};

template <class Real>
struct Descend {
    const Scalars* scalars;
    const Real* p;
    const Real* q;
    Real* x;
    Real* r;
    ResidualSums<Real> sums;

    RESIDUA_HD Sums<2> operator()(Index i) const {
        const auto alpha = static_cast<Real>(scalars->alpha);
        const Real nextX = x[i] + alpha * p[i], nextR = r[i] - alpha * q[i];
        const Sums<2> result = sums.of(i, nextR);
        x[i] = nextX;
        r[i] = nextR;
        return result;
    }
};

/// What to do with r·r and r·z: take them as the first, end a step with them, or nothing.
struct SetBeta {
    enum When { atStart, afterStep, notYet };
    When when;
    Scalars* scalars;
    Progress* progress;

    RESIDUA_HD void operator()(const Sums<2>& sums) const {
        if (when == atStart)
            *scalars = {sums[1], 0, 0, 0};
        if (when != afterStep)
            return;
        progress->record(sqrt(sums[0]));
        if (!keepsSign(scalars->rz, sums[1]))
            progress->stop(indefinitePreconditioner);
        scalars->beta = sums[1] / scalars->rz;
        scalars->rz = sums[1];
    }
};

template <class Real>
class Cg final : public Iteration<Real> {
public:
    explicit Cg(Setup<Real>& setup)
        : exec_(setup.exec), n_(setup.unknowns()), a_(setup.product()), m_(std::move(setup.preconditioner)),
          progress_(setup.progress), scalars_(exec_, 1), r_(setup, m_.get()), x_(setup.vector()), p_(setup.vector()),
          q_(setup.vector()) {}

    void start(const Real* b) override {
        x_.clear();
        p_.clear();
        r_.plain().copyFrom(b);
        measureResidual(SetBeta::atStart);
    }

    void step(std::int64_t /*done*/) override {
        Scalars* scalars = scalars_.data();
        Real *x = x_.data(), *r = r_.plain().data(), *p = p_.data(), *q = q_.data();
        const bool ownPass = r_.needsOwnPass();
        const ResidualSums<Real> merged{r, ownPass ? PreconditionedView<Real>{} : r_.view()};

        forEach(exec_, n_, NewDirection<Real>{scalars, r, r_.view(), p});      // p = M⁻¹r + βp
        multiply(*a_, p, Curvature<Real>{p, q}, SetAlpha{scalars, progress_}); // q = Ap, α = r·z / p·q
        reduce(exec_, n_, Descend<Real>{scalars, p, q, x, r, merged},          // x += αp, r -= αq
               SetBeta{ownPass ? SetBeta::notYet : SetBeta::afterStep, scalars, progress_});
        if (ownPass)
            measureResidual(SetBeta::afterStep);
    }

    const Real* solution(std::int64_t /*done*/) override { return x_.data(); }

private:
    void measureResidual(SetBeta::When when) {
        r_.complete();
        reduce(exec_, n_, ResidualSums<Real>{r_.plain().data(), r_.view()}, SetBeta{when, scalars_.data(), progress_});
    }

    Executor& exec_;
    Index n_;
    std::shared_ptr<const Operator<Real>> a_;
    std::unique_ptr<Preconditioner<Real>> m_;
    Progress* progress_;
    Buffer<Scalars> scalars_;
    PreconditionedVector<Real> r_;
    Buffer<Real> x_, p_, q_;
};

} // namespace

Factory<Iteration> cgFactory() {
    return factoryOf<Iteration, Cg>();
}

} // namespace residua
