#include "kernels/solvers/iterative_refinement.hpp"

#include "kernels/exec/host_pages.hpp"
#include "kernels/solvers/steps.cuh"

namespace residua {
namespace {

template <class Real>
struct AddCorrection {
    const double* x;
    const Real* e;
    double scale;
    bool roundsToSingle;
    double* sum;

    RESIDUA_HD void operator()(Index i) const {
        const double value = x[i] + scale * e[i];
        sum[i] = roundsToSingle ? static_cast<float>(value) : value;
    }
};

struct KeepResidual {
    const double* b;
    const double* weights;
    double* r;
    RESIDUA_HD Sums<2> operator()(Index i, double product) const {
        const double value = b[i] - product, weighted = weights != nullptr ? weights[i] * value : value;
        r[i] = value;
        return {{weighted * weighted, value * value}};
    }
};

struct MagnitudeSquare {
    const double* b;
    const double* weights;
    double* magnitudes; ///< null unless they are to be kept
    RESIDUA_HD Sums<2> operator()(Index i, double product) const {
        const double magnitude = fabs(b[i]) + product, size = (weights != nullptr ? weights[i] : 1) * magnitude;
        if (magnitudes != nullptr)
            magnitudes[i] = magnitude;
        return {{size * size, 0}};
    }
};

struct DropRounding {
    const double* magnitudes;
    double* r;
    RESIDUA_HD Sums<2> operator()(Index i) const {
        const double value = r[i] = fabs(r[i]) > 0x1p-50 * magnitudes[i] ? r[i] : 0;
        return {{value * value, 0}};
    }
};

template <class Real>
struct Rescale {
    const double* from;
    double factor;
    Real* to;
    RESIDUA_HD void operator()(Index i) const { to[i] = static_cast<Real>(factor * from[i]); }
};

/// to[order[i]] = from[i].
struct Scatter {
    const Index* order;
    const double* from;
    double* to;
    RESIDUA_HD void operator()(Index i) const { to[order[i]] = from[i]; }
};

/// Whether the iterates are the same however the unknowns are numbered, and the host's matrix is not read.
bool takesAnyNumbering(const SolverSpec& spec) {
    return spec.traits().krylov && (spec.preconditioner() == nullptr || spec.preconditioner()->traits().isDiagonal);
}

template <class Real>
class IterativeRefinementIn final : public IterativeRefinement {
public:
    IterativeRefinementIn(const SetupContext& context, bool isWeighted)
        : exec_(context.exec), n_(context.unknowns()), progress_(context.progress), order_(context.matrix.order()),
          roundsToSingle_(context.settings.precision == Precision::float32),
          waitsForHost_(context.spec.has(&SolverTraits::direct) || context.spec.has(&SolverTraits::varies)) {
        exec_.prepareReductions();
        if (takesAnyNumbering(context.spec))
            context.matrix.narrowBand();
        exec_.backend().recycle(true);
        method_ = makeMethod<Real>(context);
        a_ = context.matrix.product<double>();
        context.matrix.endSetup();
        inGivenOrder_ = Buffer<double>(exec_, order_.size());
        x_ = Buffer<double>(exec_, n_);
        trial_ = Buffer<double>(exec_, n_);
        r_ = Buffer<double>(exec_, n_);
        squares_ = Buffer<Sums<2>>::zeros(exec_, 2);
        innerB_ = Buffer<Real>(exec_, n_);
        exec_.backend().recycle(false);
        if (isWeighted) { // then the solver measures after every iteration
            context.record.cost.products += 1;
            context.record.cost.bytes += a_->bytes() + static_cast<double>(6 * r_.bytes() + innerB_.bytes());
        }
    }

    void load(std::span<const double> b, std::span<const double> x, std::span<const double> weights,
              const Units* units) override {
        b_ = forReading(b);
        weights_ = forReading(weights);
        done_ = 0;
        if (x.empty()) {
            x_.clear();
            trial_.clear();
        } else {
            replace(x);
        }
        estimator_.emplace(*a_, units, order_, x.empty());
    }

    Measurement measure(bool withMagnitude) override {
        if (done_ > 0)
            forEach(exec_, n_,
                    AddCorrection<Real>{x_.data(), method_->solution(done_), scale_, roundsToSingle_, trial_.data()});
        multiply(*a_, trial_.data(), KeepResidual{b_.data(), weights_.data(), r_.data()},
                 StoreAt<Sums<2>>{squares_.data()});
        if (withMagnitude)
            multiply<true>(exec_, a_->view(), trial_.data(),
                           MagnitudeSquare{b_.data(), weights_.data(), estimator_->magnitudes()},
                           StoreAt<Sums<2>>{squares_.data() + 1});
        const std::vector<Sums<2>> squares = squares_.download();
        return {std::sqrt(squares[0][0]), withMagnitude ? std::sqrt(squares[1][0]) : 0, std::sqrt(squares[0][1])};
    }

    ErrorEstimate estimateError(const Accuracy& norms) override {
        return estimator_->estimate(trial_.data(), b_.data(), r_.data(), norms);
    }

    void pin() override { estimator_->pin(); }

    void replace(std::span<const double> x) override {
        trial_.copyFrom(upload(x).data());
        x_.copyFrom(trial_.data());
        done_ = 0;
    }

    double dropRounding() override {
        reduce(exec_, n_, DropRounding{estimator_->magnitudes(), r_.data()}, StoreAt<Sums<2>>{squares_.data()});
        return std::sqrt(squares_.read()[0]);
    }

    void restart(double scale) override {
        scale_ = scale;
        done_ = 0;
        x_.copyFrom(trial_.data());
        forEach(exec_, n_, Rescale<Real>{r_.data(), 1 / scale, innerB_.data()});
        method_->start(innerB_.data());
    }

    void queue(int iterations) override {
        const Executor::Gate gate(exec_, &progress_->halt);
        if (method_->stepsAtOnce(done_, iterations))
            return;
        for (std::int64_t next = done_, end = done_ + iterations; next < end;) {
            if (!exec_.onGpu() && haltedOnHost(exec_))
                return;
            if (exec_.onGpu() && !waitsForHost_ && next % 2 == 0 && end - next >= replayLength &&
                next >= method_->repeatsFrom()) {
                replayFrom(next);
                next += replayLength;
            } else {
                method_->step(next++);
            }
        }
    }

    void confirm(int iterations) override { done_ += iterations; }

    std::vector<double> solution() const override { return download(trial_); }
    std::vector<double> residual() const override { return download(r_); }
    std::vector<double> variance() const override { return method_->variance(); }
    std::optional<StreamingReport> streaming() const override { return method_->streaming(); }

private:
    static constexpr int replayLength = 16;

    Buffer<double> upload(std::span<const double> values) {
        if (order_.empty() || values.empty())
            return {exec_, values};
        Buffer<double> sorted(exec_, n_);
        inGivenOrder_.upload(values);
        forEach(exec_, n_, Gather<double>{order_.data(), inGivenOrder_.data(), sorted.data()});
        return sorted;
    }

    /// `values` outlive the result.
    Buffer<double> forReading(std::span<const double> values) {
        return order_.empty() ? Buffer<double>::mirror(exec_, values) : upload(values);
    }

    std::vector<double> download(const Buffer<double>& vector) const {
        if (!order_.empty())
            forEach(exec_, n_, Scatter{order_.data(), vector.data(), inGivenOrder_.data()});
        std::vector<double> values;
        growTo(values, vector.size());
        (order_.empty() ? vector : inGivenOrder_).downloadTo(values);
        return values;
    }

    /// Launching kernels one by one costs more than a small system's kernels do.
    void replayFrom(std::int64_t first) {
        if (!replay_)
            replay_ = exec_.backend().record([this, first] {
                for (int k = 0; k < replayLength; ++k)
                    method_->step(first + k);
            });
        replay_();
    }

    Executor& exec_;
    Index n_;
    Progress* progress_;
    const Buffer<Index>& order_;
    bool roundsToSingle_;
    bool waitsForHost_; ///< in each step, which therefore cannot be recorded
    Buffer<double> b_, x_, trial_, r_, weights_, inGivenOrder_;
    Buffer<Sums<2>> squares_;
    Buffer<Real> innerB_;
    std::shared_ptr<const Operator<double>> a_;
    std::optional<ErrorEstimator> estimator_;
    std::unique_ptr<IterativeMethod<Real>> method_;
    Replay replay_;
    std::int64_t done_ = 0; ///< since the restart
    double scale_ = 1;
};

} // namespace

std::unique_ptr<IterativeRefinement> IterativeRefinement::make(const SetupContext& setup, bool isWeighted) {
    if (setup.settings.precision == Precision::float64)
        return std::make_unique<IterativeRefinementIn<double>>(setup, isWeighted);
    return std::make_unique<IterativeRefinementIn<float>>(setup, isWeighted);
}

} // namespace residua
