// BiCGSTAB (van der Vorst, 1992) and QMRCGSTAB (Chan, Gallopoulos, Simoncini, Szeto and Tong, 1994), preconditioned
// on the right. Both run the same recurrence; QMRCGSTAB's x follows BiCGSTAB's only as far as quasi-minimises the
// residual. Merged as in Yang and others (2009), an iteration is four kernels.

#include "kernels/solvers/qmrcgstab_steps.cuh"

#include <utility>

namespace residua {
namespace qmr {
namespace {

template <class Real>
class Qmrcgstab final : public IterativeMethod<Real> {
public:
    Qmrcgstab(Setup<Real>& setup, bool smoothed)
        : exec_(setup.exec), n_(setup.unknowns()), a_(setup.product()), m_(std::move(setup.preconditioner)),
          progress_(setup.progress), merged_(!setup.usesKernel("no-merging")),
          texture_(!setup.usesKernel("no-texture")), scalars_(exec_, 1), r_(setup, m_.get()), p_(setup, m_.get()),
          x_(setup.vector()), gap_(smoothed ? setup.vector() : Buffer<Real>()), shadow_(setup.vector()),
          v_(setup.vector()), t_(setup.vector()) {
        const int forPreconditioner = !m_ ? 0 : p_.needsOwnPass() ? 3 : 5;
        setup.record.cost = krylovCost(*a_, m_.get(), 2, (smoothed ? 19 : 17) + forPreconditioner);
    }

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
        merged_ ? p_.complete() : p_.precondition();
        multiplyAndSum(directionProduct());
        halfStep().queue(*a_);
        merged_ ? r_.complete() : r_.precondition();
        multiplyAndSum(residualProduct());
        merged_ ? fullStep().queue(*a_) : queueInParts(fullStep());
    }

    bool stepsAtOnce(std::int64_t /*done*/, int count) override {
        return merged_ && !r_.needsOwnPass() &&
               repeatAtOnce(*a_, count, directionProduct(), halfStep(), residualProduct(), fullStep());
    }

    const Real* solution(std::int64_t /*done*/) override { return x_.data(); }

private:
    template <class Dots, class Finish>
    using Product = ProductPass<Real, StoreAndSum<Real, Dots>, Finish>;
    using Whole = LoopPass<FullStep<Real, allParts>, EndStep>;

    /// v = A M⁻¹p
    Product<DirectionSums<Real>, SetAlpha> directionProduct() {
        return {p_.preconditioned(), {v_.data(), {shadow_.data()}}, {scalars_.data(), progress_}};
    }
    LoopPass<HalfStep<Real>> halfStep() {
        return {{scalars_.data(), v_.data(), r_.plain().data(), merged_ ? r_.view() : PreconditionedView<Real>{}}};
    }
    /// t = A M⁻¹s
    Product<ResidualSums<Real>, SetOmega> residualProduct() {
        return {r_.preconditioned(), {t_.data(), {shadow_.data(), r_.plain().data()}}, {scalars_.data()}};
    }
    Whole fullStep() {
        const StepVectors<Real> vectors{scalars_.data(), v_.data(),   t_.data(),         p_.view(),        r_.view(),
                                        x_.data(),       gap_.data(), r_.plain().data(), p_.plain().data()};
        return {{vectors}, {scalars_.data(), progress_, !gap_.empty()}};
    }

    template <class Use, class Finish>
    void multiplyBy(const Real* x, const Use& use, const Finish& finish) {
        texture_ ? multiply(*a_, x, use, finish) : multiply<Loads::ordinary>(*a_, x, use, finish);
    }

    template <class Dots, class Finish>
    void multiplyAndSum(const Product<Dots, Finish>& product) {
        if (merged_) {
            multiplyBy(product.x, product.use, product.finish);
            return;
        }
        multiplyBy(product.x, StoreIn<Real>{product.use.y}, NoFinish{});
        sumEach(product.use.y, product.use.dots, std::make_integer_sequence<int, Dots::count>{});
        forEach(exec_, 1, FinishSeparately<Dots::count, Finish>{scalars_.data(), product.finish});
    }

    template <class Dots, int... Which>
    void sumEach(const Real* y, const Dots& dots, std::integer_sequence<int, Which...> /*all*/) {
        double* sums = scalars_.data()->separateSums;
        (reduce(exec_, n_, OneSum<Real, Dots, Which>{y, dots}, StoreAt<double>{sums + Which}), ...);
    }

    void queueInParts(const Whole& whole) {
        const StepVectors<Real>& vectors = whole.body;
        forEach(exec_, n_, FullStep<Real, solutionPart>{vectors});
        if (!gap_.empty())
            forEach(exec_, n_, FullStep<Real, gapPart>{vectors});
        forEach(exec_, n_, FullStep<Real, directionPart>{vectors});
        forEach(exec_, n_, FullStep<Real, residualPart>{vectors});
        reduce(exec_, n_, FullStep<Real, normPart>{vectors}, whole.finish);
    }

    Executor& exec_;
    Index n_;
    std::shared_ptr<const Operator<Real>> a_;
    std::unique_ptr<LinearOperator<Real>> m_;
    Progress* progress_;
    bool merged_, texture_;
    std::uint64_t starts_ = 0;
    Buffer<Scalars> scalars_;
    PreconditionedVector<Real> r_, p_;
    Buffer<Real> x_, gap_, shadow_, v_, t_;
};

} // namespace
} // namespace qmr

Factory bicgstabFactory() {
    return factoryOf<qmr::Qmrcgstab, false>();
}

Factory qmrcgstabFactory() {
    return factoryOf<qmr::Qmrcgstab, true>();
}

} // namespace residua
