#include "kernels/solvers/direct/direct_solver.hpp"

#include "kernels/base/stopwatch.hpp"
#include "kernels/exec/cancel_scope.hpp"
#include "kernels/solvers/device_matrix.hpp"
#include "kernels/solvers/direct/factors.hpp"
#include "kernels/solvers/null_drift.hpp"
#include "kernels/solvers/treated_system.hpp"

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

/// Iterative refinement with residuals in extended precision, so that the corrections measure the error and not the
/// rounding of b - Ax (Demmel and others, 2006). The Solver's refinement has neither that residual nor this rule to
/// stop.
class DirectRefinement {
public:
    DirectRefinement(const LinearSystem& system, const Structure& structure, double tolerance)
        : treated_(system, structure.symmetric, {}), structure_(structure), system_(treated_.system()),
          a_(*system_.matrix), tolerance_(tolerance), x_(system_.start), r_(a_.rows) {
        x_.resize(a_.rows);
        if (treated_.rhsNorm() == 0) {
            record = zeroLoadRecord(a_.rows == 0);
            x_.assign(a_.rows, 0);
            return;
        }
        units_ = treated_.units(structure);
        product_ = DeviceMatrix(exec_, a_, Packing::rows).product<double>();
        estimator_.emplace(*product_, units_ ? &*units_ : nullptr, Buffer<Index>(), true);
        accuracy_ = measure();
        if (accuracy_.residual == 0)
            end();
    }

    /// As it is factorised.
    const Matrix& matrix() const { return a_; }

    /// The first solve makes x, and each further one tells how far off it was.
    void step(Factors& factors) {
        constexpr int mostSolves = 12;
        std::vector<double> correction(x_.size());
        factors.solve(r_.data(), correction.data(), false);
        std::ranges::transform(x_, correction, x_.begin(), std::plus());
        removeNullDrift(x_, system_.start, structure_.floatingParts);
        ++record.iterations;
        accuracy_ = measure();
        const bool shrinks = record.iterations <= 2 || accuracy_.estimate.sinceLast < moved_ / 2;
        moved_ = accuracy_.estimate.sinceLast;
        if (!shrinks || record.iterations == mostSolves || accuracy_.residual == 0 ||
            moved_ <= std::max(accuracy_.meets(tolerance_) ? errorAim(tolerance_) : 0, 1e-15))
            end();
    }

    Iterate iterate() const {
        Iterate iterate{x_, r_};
        if (treated_.rhsNorm() > 0) {
            treated_.restoreSolution(iterate.solution);
            treated_.restoreResidual(iterate.residual);
        }
        return iterate;
    }

    SolveRecord record;

private:
    void end() {
        record.errorEstimate = std::max(accuracy_.residual != 0 ? moved_ : 0, 0x1p-53);
        const bool drifts =
            record.errorEstimate > errorLimit(tolerance_) && solvesSingularSystem(accuracy_, tolerance_);
        if (drifts)
            record.errorEstimate = accuracy_.estimate.fromResidual;
        const bool solved = record.errorEstimate <= errorLimit(tolerance_) && accuracy_.estimate.solvesAtAll() &&
                            (accuracy_.meets(tolerance_) || accuracy_.atPrecision());
        if (drifts || (solved && !structure_.floatingParts.empty()))
            record.notes.emplace_back(Reason::oneOfManySolutions);
        record.outcome = solved ? successEnding(accuracy_, tolerance_, record.errorEstimate)
                                : illConditionedEnding(accuracy_, record.errorEstimate);
        record.residual = accuracy_.residual;
        record.backwardError = accuracy_.backwardError();
        if (std::vector<double> x = x_; !treated_.restoreSolution(x))
            record.outcome = {Verdict::breakdown, Reason::outOfRange};
    }

    Accuracy measure() {
        const std::span<const double> b = system_.rhs;
        double* magnitudes = estimator_->magnitudes();
        double squares = 0, magnitudeSquares = 0;
        for (Index row = 0; row < a_.rows; ++row) {
            long double left = b[row];
            double magnitude = std::abs(b[row]);
            a_.forEachInRow(row, [&](Index column, double value) {
                left -= static_cast<long double>(value) * x_[column];
                magnitude += std::abs(value * x_[column]);
            });
            r_[row] = static_cast<double>(left);
            squares += r_[row] * r_[row];
            magnitudeSquares += magnitude * magnitude;
            if (magnitudes != nullptr)
                magnitudes[row] = magnitude;
        }
        Accuracy accuracy{std::sqrt(squares) / treated_.rhsNorm(), std::sqrt(magnitudeSquares) / treated_.rhsNorm()};
        accuracy.estimate = estimator_->estimate(x_.data(), b.data(), r_.data(), accuracy);
        record.history.push_back(accuracy.residual);
        record.trueResiduals.push_back({record.iterations, accuracy.residual});
        return accuracy;
    }

    /// Corrections that do not shrink lie in the null space. That does no harm if the load balances, which shows in a
    /// residual that is small even when no heavy row can hide it.
    bool solvesSingularSystem(const Accuracy& accuracy, double tolerance) const {
        double residual = 0, load = 0;
        for (Index row = 0; row < a_.rows; ++row) {
            double largest = std::numeric_limits<double>::min();
            a_.forEachInRow(row, [&](Index, double value) { largest = std::max(largest, std::abs(value)); });
            residual = std::max(residual, std::abs(r_[row]) / largest);
            load = std::max(load, std::abs(system_.rhs[row]) / largest);
        }
        return std::max(accuracy.estimate.fromResidual, residual / load) <= errorLimit(tolerance);
    }

    TreatedSystem treated_;
    const Structure& structure_;
    const LinearSystem& system_;
    const Matrix& a_;
    double tolerance_;
    Executor exec_{Device::cpu()};
    std::optional<Units> units_;
    std::shared_ptr<const Operator<double>> product_;
    std::optional<ErrorEstimator> estimator_;
    std::vector<double> x_, r_;
    Accuracy accuracy_;
    double moved_ = HUGE_VAL;
};

class DirectSolver final : public SolveSession {
public:
    DirectSolver(const Structure& structure, const SolverSpec& spec, double tolerance)
        : structure_(structure), tolerance_(tolerance),
          options_{.mayBeDefinite = structure.symmetric && !spec.traits().byLu} {
        for (const std::vector<Index>& part : structure.floatingParts)
            options_.pinned.push_back(part.front());
    }

    void restartOn(const LinearSystem& system, TaskControl& control) override {
        const Stopwatch watch;
        const CancelScope scope(control, "Setting up");
        SolveRecord& record = refinement_.emplace(system, structure_, tolerance_).record;
        if (!ended() && !factors_)
            factors_ = factorise(refinement_->matrix(), options_, control);
        if (factors_)
            record.notes.emplace_back(factors_->isCholesky ? Reason::choleskyFactors : Reason::luFactors,
                                      factors_->entries, factors_->operations);
        else if (!ended())
            record = {{}, {Verdict::breakdown, Reason::zeroPivot}};
        record.setupSeconds = watch.seconds();
    }

    void advance(std::int64_t iterations) override {
        const Stopwatch watch;
        for (; iterations > 0 && !ended(); --iterations)
            refinement_->step(*factors_);
        refinement_->record.solveSeconds += watch.seconds();
    }

    void cancel() override {
        if (SolveRecord& record = refinement_->record; !ended()) {
            record.outcome = {Verdict::cancelled, Reason::cancelled};
            record.residual = record.history.back();
        }
    }

    const SolveRecord& record() const override { return refinement_->record; }
    Iterate iterate() override { return refinement_->iterate(); }

private:
    const Structure& structure_;
    double tolerance_;
    FactorOptions options_;
    std::unique_ptr<Factors> factors_;
    std::optional<DirectRefinement> refinement_;
};

} // namespace

std::unique_ptr<SolveSession> makeDirectSolver(const LinearSystem& system, const Structure& structure,
                                               const SolverSpec& spec, double tolerance, TaskControl& control) {
    auto solver = std::make_unique<DirectSolver>(structure, spec, tolerance);
    solver->restartOn(system, control);
    return solver;
}

} // namespace residua
