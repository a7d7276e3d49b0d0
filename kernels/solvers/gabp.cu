// Gaussian belief propagation as a solver and as a preconditioner; belief_network.hpp has the messages.

#include "kernels/solvers/belief_network.hpp"
#include "kernels/solvers/factories.hpp"
#include "kernels/solvers/steps.cuh"

#include <string>

namespace residua {
namespace {

/// A node finds its x when it sends. So the first group sends half a sweep ahead, to have its x at a sweep's end.
template <class Real>
class Gabp final : public IterativeMethod<Real> {
    using Forecast = typename BeliefNetwork<Real>::Forecast;

public:
    Gabp(Setup<Real>& setup, bool byColour)
        : a_(setup.product()), progress_(setup.progress),
          network_(setup, {byColour, setup.settings.damping, setup.settings.omega.value_or(1), false}),
          x_(setup.vector()), sortedB_(byColour ? setup.vector() : Buffer<Real>()) {
        setup.record.omega = setup.settings.omega.value_or(1);
        heed(network_.iteratePrecisions(setup.control), setup);
        variance_ = network_.variance();
        setup.record.cost = {2, network_.bytesEachSweep() + a_->bytes() + 2 * static_cast<double>(x_.bytes())};
    }

    void start(const Real* b) override {
        b_ = b;
        if (!sortedB_.empty())
            forEach(a_->executor(), a_->rows(), Gather<Real>{network_.order(), b, sortedB_.data()});
        network_.clearPrecisions();
        network_.clearMeans();
        x_.clear();
        send(0, 0);
    }

    void step(std::int64_t done) override {
        for (int group = 1; group < network_.groups(); ++group)
            send(group, done);
        send(0, done + 1);
        multiply(*a_, x_.data(), ResidualSquare<Real>{b_}, RecordNorm{progress_});
    }

    const Real* solution(std::int64_t /*done*/) override { return x_.data(); }
    std::int64_t repeatsFrom() const override { return frozenFrom_; }
    std::vector<double> variance() const override { return variance_; }

private:
    void send(int group, std::int64_t round) {
        if (round < frozenFrom_)
            network_.sendPrecisions(group, round);
        network_.sendMeans(group, round, sortedB_.empty() ? b_ : sortedB_.data(), x_.data());
    }

    void heed(Forecast forecast, SetupContext& setup) {
        const Reason reason = forecast.kind == Forecast::settles     ? Reason::precisionsSettle
                              : forecast.kind == Forecast::undecided ? Reason::precisionsUndecided
                                                                     : Reason::precisionsTurnNegative;
        const Remark remark(reason, forecast.sweeps, setup.symmetric);
        if (reason == Reason::precisionsSettle)
            frozenFrom_ = forecast.sweeps;
        else if (reason == Reason::precisionsTurnNegative && !setup.settings.force)
            throw Unsuitable(remark);
        setup.record.notes.push_back(remark);
    }

    std::shared_ptr<const Operator<Real>> a_;
    Progress* progress_;
    BeliefNetwork<Real> network_;
    std::int64_t frozenFrom_ = IterativeMethod<Real>::never;
    std::vector<double> variance_;
    Buffer<Real> x_, sortedB_;
    const Real* b_ = nullptr;
};

/// With settled precisions and all nodes sending at once, a fixed number of sweeps is a symmetric linear operator.
template <class Real>
class GabpPreconditioner final : public Preconditioner<Real> {
public:
    explicit GabpPreconditioner(Setup<Real>& setup) : network_(setup, {.loaded = true}) {
        network_.iteratePrecisions(setup.control);
    }

    void apply(const Real* r, Real* z) override {
        for (int round = 0; round < sweeps; ++round)
            network_.sendMeans(0, round, r, z, round == 0);
    }

    /// The first sweep receives nothing, which spares it 12 of an edge's 28 bytes.
    IterationCost cost() const override { return {sweeps, (sweeps - 12.0 / 28) * network_.bytesEachSweep()}; }

private:
    static constexpr int sweeps = 3;
    BeliefNetwork<Real> network_;
};

} // namespace

Factory<IterativeMethod> gabpFactory() {
    return factoryOf<IterativeMethod, Gabp, true>();
}

Factory<IterativeMethod> gabpSyncFactory() {
    return factoryOf<IterativeMethod, Gabp, false>();
}

Factory<Preconditioner> gabpPreconditionerFactory() {
    return factoryOf<Preconditioner, GabpPreconditioner>();
}

} // namespace residua
