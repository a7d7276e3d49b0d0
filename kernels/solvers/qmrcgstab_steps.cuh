#pragma once

// The kernels of BiCGSTAB and QMRCGSTAB; qmrcgstab.cu puts them in order.

#include "kernels/solvers/krylov.cuh"

namespace residua::qmr {

struct Scalars {
    double rho = 0, alpha = 0, omega = 0, beta = 0;
    double tauSquared = 0;
    /// The share of the way to BiCGSTAB's iterate that x moves after each half step: c² of the paper's rotations.
    double pull[2] = {1, 1};
    double halfSteps = 0;
    double separateSums[5] = {}; ///< where dot products wait when they are not merged
};

/// Which updates a kernel makes. Merged, it makes all; the compiler drops the loads that the others do not need.
enum Parts { solutionPart = 1, gapPart = 2, directionPart = 4, residualPart = 8, normPart = 16, allParts = 31 };

template <class Real>
struct Begin {
    const Real* b;
    Real *shadow, *r, *p;
    std::uint64_t seed; ///< zero to take b as the shadow vector

    RESIDUA_HD Sums<2> operator()(Index i) const {
        r[i] = p[i] = b[i];
        shadow[i] = seed == 0 ? b[i] : static_cast<Real>(hashToUnit((seed << 32) + i) - 0.5);
        return {{times(shadow[i], b[i]), times(b[i], b[i])}};
    }
};

struct SetFirst {
    Scalars* scalars;
    RESIDUA_HD void operator()(const Sums<2>& sums) const {
        *scalars = {};
        scalars->rho = sums[0];
        scalars->tauSquared = sums[1];
    }
};

/// The dot products that follow v = A p.
template <class Real>
struct DirectionSums {
    static constexpr int count = 1;
    const Real* shadow;
    RESIDUA_HD Sums<count> operator()(Index i, Real v) const { return {{times(shadow[i], v)}}; }
};

struct SetAlpha {
    Scalars* scalars;
    Progress* progress;
    RESIDUA_HD void operator()(const Sums<1>& shadowV) const {
        scalars->alpha = scalars->rho / shadowV[0];
        if (!std::isfinite(scalars->alpha))
            progress->stop(brokeDown);
    }
};

/// s = r - α v, in r's place.
template <class Real>
struct HalfStep {
    const Scalars* scalars;
    const Real* v;
    Real* r;
    PreconditionedView<Real> sHat;

    RESIDUA_HD void operator()(Index i) const {
        const Real s = r[i] - static_cast<Real>(scalars->alpha) * v[i];
        sHat.follow(i, s);
        r[i] = s;
    }
};

/// The dot products that follow t = A s. They also give |r| and the next ρ, so the step needs no further wait.
template <class Real>
struct ResidualSums {
    static constexpr int count = 5;
    const Real* shadow;
    const Real* s;
    RESIDUA_HD Sums<count> operator()(Index i, Real t) const {
        return {{times(t, s[i]), times(t, t), times(s[i], s[i]), times(shadow[i], s[i]), times(shadow[i], t)}};
    }
};

struct SetOmega {
    Scalars* scalars;

    RESIDUA_HD void operator()(const Sums<5>& sums) const {
        const double ts = sums[0], tt = sums[1], ss = sums[2], shadowS = sums[3], shadowT = sums[4];
        Scalars& is = *scalars;
        is.omega = tt > 0 ? ts / tt : 0;
        const double rho = shadowS - is.omega * shadowT;
        is.beta = rho / is.rho * (is.alpha / is.omega);
        is.rho = rho;

        // The subtraction cannot resolve an |r|² below the rounding of |s|².
        const double squares[2] = {ss, fmax(ss - is.omega * ts, 0x1p-50 * ss)};
        for (int half = 0; half < 2; ++half) {
            const double total = is.tauSquared + squares[half];
            is.pull[half] = total > 0 ? is.tauSquared / total : 1;
            is.tauSquared = is.pull[half] * squares[half];
        }
        is.halfSteps += 2;
    }
};

/// Moves x, then r = s - ω t and p = r + β (p - ω v). `gap` is BiCGSTAB's iterate less x; BiCGSTAB itself has none.
template <class Real>
struct StepVectors {
    const Scalars* scalars;
    const Real *v, *t;
    PreconditionedView<Real> pHat, sHat;
    Real *x, *gap, *r, *p;
};

template <class Real, int Wanted>
struct FullStep : StepVectors<Real> {
    RESIDUA_HD std::conditional_t<(Wanted & normPart) != 0, Sums<1>, void> operator()(Index i) const {
        const StepVectors<Real>& at = *this;
        const Scalars& is = *at.scalars;
        const auto omega = static_cast<Real>(is.omega);
        const Real s = at.r[i], p = at.p[i], r = s - omega * at.t[i];
        const Real nextP = r + static_cast<Real>(is.beta) * (p - omega * at.v[i]);
        const Real first = static_cast<Real>(is.alpha) * at.pHat.at(i, p), second = omega * at.sHat.at(i, s);
        const Real x = at.x[i];

        Real move = first + second;
        if (at.gap != nullptr) {
            const auto pull0 = static_cast<Real>(is.pull[0]), pull1 = static_cast<Real>(is.pull[1]);
            const Real gap0 = at.gap[i] + first, gap1 = (1 - pull0) * gap0 + second;
            move = pull0 * gap0 + pull1 * gap1;
            if constexpr ((Wanted & gapPart) != 0)
                at.gap[i] = (1 - pull1) * gap1;
        }
        if constexpr (Wanted == allParts)
            at.pHat.follow(i, nextP);
        if constexpr ((Wanted & solutionPart) != 0)
            at.x[i] = x + move;
        if constexpr ((Wanted & directionPart) != 0)
            at.p[i] = nextP;
        if constexpr ((Wanted & residualPart) != 0)
            at.r[i] = r;
        if constexpr ((Wanted & normPart) != 0)
            return {{Wanted == allParts ? times(r, r) : times(s, s)}};
    }
};

struct EndStep {
    const Scalars* scalars;
    Progress* progress;
    bool smoothed;

    RESIDUA_HD void operator()(const Sums<1>& squares) const {
        // The residual lies between about τ and the bound √(m + 1) τ, so it is worth a look from τ on.
        const double tau = sqrt(scalars->tauSquared);
        if (smoothed && std::isfinite(squares[0]))
            progress->record(sqrt(scalars->halfSteps + 1) * tau, tau);
        else
            progress->record(sqrt(squares[0]));
        if (scalars->rho == 0 || !std::isfinite(scalars->beta))
            progress->stop(brokeDown);
    }
};

/// Stores a row of the product and returns its share of the dot products.
template <class Real, class Dots>
struct StoreAndSum {
    Real* y;
    Dots dots;
    RESIDUA_HD Sums<Dots::count> operator()(Index i, Real product) const {
        const auto sums = dots(i, product);
        y[i] = product;
        return sums;
    }
};

// Without merging: one of those dot products alone, and the last step once all are there.

template <class Real, class Dots, int Which>
struct OneSum {
    const Real* y;
    Dots dots;
    RESIDUA_HD double operator()(Index i) const { return dots(i, y[i])[Which]; }
};

template <int Count, class Finish>
struct FinishSeparately {
    const Scalars* scalars;
    Finish finish;
    RESIDUA_HD void operator()(Index /*only*/) const {
        Sums<Count> sums;
        for (int k = 0; k < Count; ++k)
            sums.of[k] = scalars->separateSums[k];
        finish(sums);
    }
};

} // namespace residua::qmr
