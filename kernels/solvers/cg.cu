// Preconditioned conjugate gradients (Hestenes and Stiefel, 1952), in three kernels an iteration.

#include "kernels/solvers/factories.hpp"
#include "kernels/solvers/krylov.cuh"

#include <tuple>

namespace residua {
namespace {

struct Scalars {
    double rz = 0;        ///< r·M⁻¹r
    double curvature = 0; ///< p·Ap
    double alpha = 0, beta = 0;
    double owed = 0; ///< how far x has yet to move along p; it does when p is next read, which saves a pass
};

/// Negative definite matrices are fine; a change of sign is not.
RESIDUA_HD bool keepsSign(double before, double now) {
    return before == 0 ? now != 0 : before > 0 ? now > 0 : now < 0;
}

template <class Real>
struct Advance {
    const Scalars* scalars;
    const Real *x, *p;
    Real* moved;

    RESIDUA_HD Real at(Index i) const { return x[i] + static_cast<Real>(scalars->owed) * p[i]; }
    /// After a breakdown nothing is owed, and p need not be finite.
    RESIDUA_HD void operator()(Index i) const { moved[i] = scalars->owed != 0 ? at(i) : x[i]; }
};

template <class Real>
struct NewDirection {
    Advance<Real> x;
    const Real* r;
    PreconditionedView<Real> z;
    Real* p;

    RESIDUA_HD void operator()(Index i) const {
        const Real nextX = x.at(i), nextP = z.at(i, r[i]) + static_cast<Real>(x.scalars->beta) * p[i];
        x.moved[i] = nextX;
        p[i] = nextP;
    }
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
        scalars->owed = 0;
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
    const Real* q;
    Real* r;
    ResidualSums<Real> sums;

    RESIDUA_HD Sums<2> operator()(Index i) const {
        const Real nextR = r[i] - static_cast<Real>(scalars->alpha) * q[i];
        const Sums<2> result = sums.of(i, nextR);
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
            *scalars = {sums[1]};
        if (when != afterStep)
            return;
        scalars->owed = scalars->alpha;
        progress->record(sqrt(sums[0]));
        if (!keepsSign(scalars->rz, sums[1]))
            progress->stop(indefinitePreconditioner);
        scalars->beta = sums[1] / scalars->rz;
        scalars->rz = sums[1];
    }
};

template <class Real>
class Cg final : public IterativeMethod<Real> {
public:
    explicit Cg(Setup<Real>& setup)
        : exec_(setup.exec), n_(setup.unknowns()), a_(setup.product()), m_(std::move(setup.preconditioner)),
          progress_(setup.progress), scalars_(exec_, 1), r_(setup, m_.get()), x_(setup.vector()), p_(setup.vector()),
          q_(setup.vector()) {
        setup.record.cost = krylovCost(*a_, m_.get(), 1, m_ ? 12 : 10);
    }

    void start(const Real* b) override {
        x_.clear();
        p_.clear();
        r_.plain().copyFrom(b);
        measureResidual(SetBeta::atStart);
    }

    void step(std::int64_t /*done*/) override {
        std::apply([&](const auto&... pass) { (pass.queue(*a_), ...); }, passes());
        if (r_.needsOwnPass())
            measureResidual(SetBeta::afterStep);
    }

    bool stepsAtOnce(std::int64_t /*done*/, int count) override {
        return !r_.needsOwnPass() &&
               std::apply([&](const auto&... pass) { return repeatAtOnce(*a_, count, pass...); }, passes());
    }

    const Real* solution(std::int64_t /*done*/) override {
        forEach(exec_, n_, Advance<Real>{scalars_.data(), x_.data(), p_.data(), q_.data()});
        return q_.data();
    }

private:
    using Passes = std::tuple<LoopPass<NewDirection<Real>>, ProductPass<Real, Curvature<Real>, SetAlpha>,
                              LoopPass<Descend<Real>, SetBeta>>;
    Passes passes() {
        Scalars* scalars = scalars_.data();
        Real *x = x_.data(), *r = r_.plain().data(), *p = p_.data(), *q = q_.data();
        const bool ownPass = r_.needsOwnPass();
        const ResidualSums<Real> merged{r, ownPass ? PreconditionedView<Real>{} : r_.view()};
        const SetBeta setBeta{ownPass ? SetBeta::notYet : SetBeta::afterStep, scalars, progress_};
        return {{{{scalars, x, p, x}, r, r_.view(), p}}, // x += αp, p = M⁻¹r + βp
                {p, {p, q}, {scalars, progress_}},       // q = Ap, α = r·z / p·q
                {{scalars, q, r, merged}, setBeta}};     // r -= αq
    }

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

Factory<IterativeMethod> cgFactory() {
    return factoryOf<IterativeMethod, Cg>();
}

} // namespace residua
