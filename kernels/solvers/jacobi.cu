// Jacobi's method, plain or weighted: x += ω D⁻¹ (b - A x).
//
// A sweep finds the residual of the x that it reads, so the method works one iterate ahead of the one it reports.

#include "kernels/solvers/factories.hpp"
#include "kernels/solvers/steps.cuh"
#include "kernels/sparse/streamed_product.hpp"

namespace residua {
namespace {

template <class Real>
class Jacobi final : public Iteration<Real> {
public:
    explicit Jacobi(Setup<Real>& setup)
        : exec_(setup.exec), n_(setup.unknowns()), a_(setup.product()), progress_(setup.progress),
          omega_(setup.settings.omega.value_or(1)), inverseDiagonal_(setup.inverseDiagonal()),
          x_{setup.vector(), setup.vector()} {
        setup.record.omega = setup.settings.omega.value_or(1);
        if (setup.streamTo)
            streamed_.emplace(setup.matrix.host(), a_->view(), *setup.streamTo,
                              setup.settings.gpuMemory.value_or(Executor::noBudget));
    }

    void start(const Real* b) override {
        b_ = b;
        x_[0].clear();
        forEach(exec_, n_, ScaleByDiagonal<Real>{inverseDiagonal_.data(), omega_, b, x_[1].data()});
    }

    void step(std::int64_t done) override {
        const Real* x = solution(done + 1);
        const JacobiSweep<Real, true> sweep{b_, inverseDiagonal_.data(), omega_, x, x_[done % 2].data()};
        if (streamed_)
            reduce(exec_, n_, UseProduct<Real, decltype(sweep)>{streamed_->multiply(x), 0, sweep},
                   RecordNorm{progress_});
        else
            multiply(*a_, x, sweep, RecordNorm{progress_});
    }

    const Real* solution(std::int64_t done) override { return x_[done % 2].data(); }

    std::optional<StreamingReport> streaming() const override {
        if (!streamed_)
            return {};
        const StreamPlan& plan = streamed_->plan();
        return StreamingReport{plan.residentShare(), streamed_->bytesMoved(), streamed_->peakBytes(),
                               static_cast<int>(plan.blocks.size())};
    }

private:
    Executor& exec_;
    Index n_;
    std::shared_ptr<const Operator<Real>> a_;
    Progress* progress_;
    Real omega_;
    Buffer<Real> inverseDiagonal_, x_[2];
    std::optional<StreamedProduct<Real>> streamed_;
    const Real* b_ = nullptr;
};

template <class Real>
class JacobiPreconditioner final : public Preconditioner<Real> {
public:
    explicit JacobiPreconditioner(Setup<Real>& setup) : exec_(setup.exec), inverse_(setup.inverseDiagonal()) {}

    void apply(const Real* r, Real* z) override {
        forEach(exec_, static_cast<Index>(inverse_.size()), ScaleByDiagonal<Real>{inverse_.data(), 1, r, z});
    }
    const Real* inverseDiagonal() const override { return inverse_.data(); }

private:
    Executor& exec_;
    Buffer<Real> inverse_;
};

} // namespace

Factory<Iteration> jacobiFactory() {
    return factoryOf<Iteration, Jacobi>();
}

Factory<Preconditioner> jacobiPreconditionerFactory() {
    return factoryOf<Preconditioner, JacobiPreconditioner>();
}

} // namespace residua
