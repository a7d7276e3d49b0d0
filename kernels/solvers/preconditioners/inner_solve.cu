// A few iterations of a method as a preconditioner. The result is not linear in r, so only FGMRES can take it.

#include "kernels/solvers/steps.cuh"

#include <algorithm>

namespace residua {
namespace {

template <class Real>
struct SquareOf {
    const Real* r;
    RESIDUA_HD Sums<1> operator()(Index i) const { return {{times(r[i], r[i])}}; }
};

template <class Real>
class InnerSolve final : public LinearOperator<Real> {
public:
    explicit InnerSolve(Setup<Real>& setup)
        : exec_(setup.exec), iterations_(static_cast<int>(*setup.spec.number("iterations"))),
          tolerance_(*setup.spec.number("tolerance")), progress_(exec_, 1), n_(setup.unknowns()) {
        const SolverSpec* given = setup.spec.child("method");
        const SolverSpec method = given != nullptr ? *given : SolverSpec("gmres");
        if (!method.type().make.method || (method.traits().needsSymmetry && !setup.symmetric))
            throw Unsuitable(Reason::unfitInnerMethod);
        SetupContext context = setup.forChild(method);
        context.progress = progress_.data();
        context.mustBeDefinite = false;
        method_ = makeMethod<Real>(context);
        cost_ = std::exchange(setup.record.cost, {});
    }

    void apply(const Real* r, Real* z) override {
        int outerHalt = notHalted;
        if (exec_.gate() != nullptr)
            exec_.backend().copy(&outerHalt, exec_.gate(), sizeof outerHalt);
        exec_.synchronise();
        if (outerHalt != notHalted)
            return;
        const double norm = std::sqrt(sumOf(exec_, n_, SquareOf<Real>{r})[0]);
        if (norm == 0) {
            forEach(exec_, n_, Fill<Real>{z, 0});
            return;
        }
        progress_.write({.target = tolerance_ * norm});
        method_->start(r);
        {
            const Executor::Gate gate(exec_, &progress_.data()->halt);
            if (!method_->stepsAtOnce(0, iterations_))
                for (int done = 0; done < iterations_; ++done)
                    method_->step(done);
        }
        exec_.backend().copy(z, method_->solution(progress_.read().steps), n_ * sizeof(Real));
    }

    IterationCost cost() const override { return {iterations_ * cost_.products, iterations_ * cost_.bytes}; }

private:
    Executor& exec_;
    int iterations_;
    double tolerance_;
    Buffer<Progress> progress_;
    Index n_;
    std::unique_ptr<IterativeMethod<Real>> method_;
    IterationCost cost_; ///< of one iteration
};

} // namespace

Factory innerSolveFactory() {
    return factoryOf<InnerSolve>();
}

} // namespace residua
