// Jacobi's method, plain or weighted: x += ω D⁻¹ (b - A x).
//
// A sweep finds the residual of the x that it reads, so the method works one iterate ahead of the one it reports.

#include "kernels/solvers/factories.hpp"
#include "kernels/solvers/steps.cuh"
#include "kernels/solvers/streaming/streamed_product.hpp"
#include "kernels/solvers/streaming/wavefront.hpp"

namespace residua {
namespace {

/// Sweeps some rows whose product is at hand.
template <class Real>
struct SweepRows {
    JacobiSweep<Real, true> sweep;
    const Real* product;
    Index first;
    RESIDUA_HD Sums<1> operator()(Index i) const { return sweep(first + i, product[first + i]); }
};

template <class Real>
class Jacobi final : public IterativeMethod<Real> {
public:
    /// With `streamed`, the executor is the CPU.
    Jacobi(Setup<Real>& setup, std::unique_ptr<streaming::StreamedProduct<Real>> streamed)
        : exec_(setup.exec), n_(setup.unknowns()), a_(setup.product()), progress_(setup.progress),
          omega_(setup.settings.omega.value_or(1)), inverseDiagonal_(setup.inverseDiagonal()),
          x_{setup.vector(), setup.vector()}, streamed_(std::move(streamed)) {
        if (streamed_)
            for (const Buffer<Real>& x : x_)
                streamed_->link().pin(x.data(), x.size());
    }

    void start(const Real* b) override {
        b_ = b;
        x_[0].clear();
        if (streamed_) {
            streamed_->restart();
            sweepStreamed(sweepFrom(0));
        } else {
            forEach(exec_, n_, ScaleByDiagonal<Real>{inverseDiagonal_.data(), omega_, b, x_[1].data()});
        }
    }

    void step(std::int64_t done) override {
        const JacobiSweep<Real, true> sweep = sweepFrom(done + 1);
        if (streamed_)
            RecordNorm{progress_}(sweepStreamed(sweep));
        else
            multiply(*a_, sweep.x, sweep, RecordNorm{progress_});
    }

    const Real* solution(std::int64_t done) override { return x_[done % 2].data(); }

    std::optional<StreamingReport> streaming() const override {
        return streamed_ ? std::optional(streamed_->report()) : std::nullopt;
    }

private:
    JacobiSweep<Real, true> sweepFrom(std::int64_t done) const {
        return {b_, inverseDiagonal_.data(), omega_, x_[done % 2].data(), x_[(done + 1) % 2].data()};
    }

    Sums<1> sweepStreamed(const JacobiSweep<Real, true>& sweep) {
        Sums<1> squares;
        streamed_->multiply(sweep.x, sweep.next, [&](RowRange rows, const Real* product) {
            squares += sumOf(exec_, rows.count, SweepRows<Real>{sweep, product, rows.first});
        });
        return squares;
    }

    Executor& exec_;
    Index n_;
    std::shared_ptr<const Operator<Real>> a_;
    Progress* progress_;
    Real omega_;
    Buffer<Real> inverseDiagonal_, x_[2];
    std::unique_ptr<streaming::StreamedProduct<Real>> streamed_;
    const Real* b_ = nullptr;
};

template <class Real>
std::unique_ptr<IterativeMethod<Real>> placeJacobi(Setup<Real>& setup) {
    if (!setup.streamTo)
        return std::make_unique<Jacobi<Real>>(setup, nullptr);
    const auto target = streaming::Target::on(*setup.streamTo, setup.settings.gpuMemory, setup.control);
    if (auto wavefront = streaming::makeWavefront(setup, target))
        return wavefront;
    const Matrix& matrix = setup.matrix.host();
    const auto a = setup.product();
    return std::make_unique<Jacobi<Real>>(setup, matrix.isDense()
                                                     ? streaming::streamInTriangles(a->view(), target)
                                                     : streaming::streamInBlocks(matrix, a->view(), target));
}

template <class Real>
std::unique_ptr<IterativeMethod<Real>> makeJacobi(Setup<Real>& setup) {
    auto jacobi = placeJacobi(setup);
    setup.record.omega = setup.settings.omega.value_or(1);
    // A sweep reads x, b and the diagonal, and writes the next x.
    setup.record.cost.products += 1;
    setup.record.cost.bytes += setup.product()->bytes() + 4.0 * sizeof(Real) * setup.unknowns();
    return jacobi;
}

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

Factory<IterativeMethod> jacobiFactory() {
    return {makeJacobi<double>, makeJacobi<float>};
}

Factory<Preconditioner> jacobiPreconditionerFactory() {
    return factoryOf<Preconditioner, JacobiPreconditioner>();
}

} // namespace residua
