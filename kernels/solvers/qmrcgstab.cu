// BiCGSTAB (van der Vorst, 1992) and QMRCGSTAB (Chan, Gallopoulos, Simoncini, Szeto and Tong, 1994), preconditioned
// on the right. Both run the same recurrence; QMRCGSTAB's x follows BiCGSTAB's only as far as quasi-minimises the
// residual. Merged as in Yang and others (2009), an iteration is four kernels.

#include "kernels/solvers/factories.hpp"
#include "kernels/solvers/qmrcgstab_steps.cuh"

#include <utility>

namespace residua {
namespace {

using namespace qmr;

template <class Real>
class Qmrcgstab final : public Iteration<Real> {
public:
    Qmrcgstab(Setup<Real>& setup, bool smoothed)
        : exec_(setup.exec), n_(setup.unknowns()), a_(setup.product()), m_(std::move(setup.preconditioner)),
          progress_(setup.progress), merged_(!usesKernel(setup.settings, "no-merging")), scalars_(exec_, 1),
          r_(setup, m_.get()), p_(setup, m_.get()), x_(setup.vector()),
          gap_(smoothed ? setup.vector() : Buffer<Real>()), shadow_(setup.vector()), v_(setup.vector()),
          t_(setup.vector()) {}

    /// The first shadow vector is the residual. After a restart it is a seeded random one, which breaks down less.
    void start(const Real* b) override {
        x_.clear();
        gap_.clear();
        reduce(exec_, n_, Begin<Real>{b, shadow_.data(), r_.plain().data(), p_.plain().data(), starts_++},
               SetFirst{scalars_.data()});
        if (!p_.needsOwnPass())
            p_.precondition();
    }

    void step(std::int64_t /*done*/) override {
        Scalars* scalars = scalars_.data();
        Real* r = r_.plain().data();

        merged_ ? p_.complete() : p_.precondition();
        multiplyAndSum(p_.preconditioned(), v_.data(), DirectionSums<Real>{shadow_.data()}, // v = A M⁻¹p
                       SetAlpha{scalars, progress_});

        forEach(exec_, n_, HalfStep<Real>{scalars, v_.data(), r, merged_ ? r_.view() : PreconditionedView<Real>{}});
        merged_ ? r_.complete() : r_.precondition();
        multiplyAndSum(r_.preconditioned(), t_.data(), ResidualSums<Real>{shadow_.data(), r}, // t = A M⁻¹s
                       SetOmega{scalars});

        fullStep({scalars, v_.data(), t_.data(), p_.view(), r_.view(), x_.data(), gap_.data(), r, p_.plain().data()});
    }

    const Real* solution(std::int64_t /*done*/) override { return x_.data(); }

private:
    template <class Dots, class Finish>
    void multiplyAndSum(const Real* x, Real* y, const Dots& dots, const Finish& finish) {
        if (merged_) {
            multiply(*a_, x, StoreAndSum<Real, Dots>{y, dots}, finish);
            return;
        }
        multiply(*a_, x, StoreIn<Real>{y});
        sumEach(y, dots, std::make_integer_sequence<int, Dots::count>{});
        forEach(exec_, 1, FinishSeparately<Dots::count, Finish>{scalars_.data(), finish});
    }

    template <class Dots, int... Which>
    void sumEach(const Real* y, const Dots& dots, std::integer_sequence<int, Which...> /*all*/) {
        double* sums = scalars_.data()->separateSums;
        (reduce(exec_, n_, OneSum<Real, Dots, Which>{y, dots}, StoreAt<double>{sums + Which}), ...);
    }

    void fullStep(const StepVectors<Real>& vectors) {
        const EndStep end{vectors.scalars, progress_, !gap_.empty()};
        if (merged_) {
            reduce(exec_, n_, FullStep<Real, allParts>{vectors}, end);
            return;
        }
        forEach(exec_, n_, FullStep<Real, solutionPart>{vectors});
        if (!gap_.empty())
            forEach(exec_, n_, FullStep<Real, gapPart>{vectors});
        forEach(exec_, n_, FullStep<Real, directionPart>{vectors});
        forEach(exec_, n_, FullStep<Real, residualPart>{vectors});
        reduce(exec_, n_, FullStep<Real, normPart>{vectors}, end);
    }

    Executor& exec_;
    Index n_;
    std::shared_ptr<const Operator<Real>> a_;
    std::unique_ptr<Preconditioner<Real>> m_;
    Progress* progress_;
    bool merged_;
    std::uint64_t starts_ = 0;
    Buffer<Scalars> scalars_;
    PreconditionedVector<Real> r_, p_;
    Buffer<Real> x_, gap_, shadow_, v_, t_;
};

} // namespace

Factory<Iteration> bicgstabFactory() {
    return factoryOf<Iteration, Qmrcgstab, false>();
}

Factory<Iteration> qmrcgstabFactory() {
    return factoryOf<Iteration, Qmrcgstab, true>();
}

} // namespace residua
