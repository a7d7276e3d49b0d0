#include "engine/run/direct_solve.hpp"

#include "engine/diagnose/lu_factors.hpp"
#include "kernels/base/stopwatch.hpp"
#include "kernels/solvers/device_matrix.hpp"
#include "kernels/solvers/null_drift.hpp"
#include "kernels/solvers/treated_system.hpp"

namespace residua {
namespace {

constexpr Index mostRows = 50'000;
constexpr std::int64_t mostEntries = 2'500'000, mostInBand = 10'000'000;

/// Iterative refinement with residuals in extended precision, so that the corrections measure the error and not the
/// rounding of b - Ax (Demmel and others, 2006). The Solver's refinement has neither that residual nor this rule to
/// stop.
class DirectRefinement {
public:
    DirectRefinement(const TreatedSystem& treated, const Structure& structure)
        : treated_(treated), structure_(structure), system_(treated.system()), a_(*system_.matrix),
          units_(treated.units(structure)), product_(DeviceMatrix(exec_, a_, Packing::rows).product<double>()),
          estimator_(*product_, units_ ? &*units_ : nullptr, Buffer<Index>(), true), x_(system_.start), r_(a_.rows) {
        x_.resize(a_.rows);
    }

    DirectSolution run(const InverseProduct& inverse, double tolerance, TaskControl& control) && {
        constexpr int mostSolves = 12;
        DirectSolution result;
        SolveRecord& record = result.record;
        Accuracy accuracy = measure(record);
        // The first solve makes x, and each further one tells how far off it was.
        double moved = HUGE_VAL;
        for (bool shrinks = true; shrinks && record.iterations < mostSolves && accuracy.residual != 0;) {
            control.report("Refining", -1);
            correct(inverse);
            ++record.iterations;
            accuracy = measure(record);
            shrinks = record.iterations <= 2 || accuracy.estimate.sinceLast < moved / 2;
            moved = accuracy.estimate.sinceLast;
            if (moved <= std::max(accuracy.meets(tolerance) ? errorAim(tolerance) : 0, 1e-15))
                break;
        }
        record.errorEstimate = std::max(accuracy.residual != 0 ? moved : 0, 0x1p-53);
        if (record.errorEstimate > errorLimit(tolerance) && solvesSingularSystem(accuracy, tolerance)) {
            record.errorEstimate = accuracy.estimate.fromResidual;
            record.notes.emplace_back(Reason::oneOfManySolutions);
        }
        const bool solved = record.errorEstimate <= errorLimit(tolerance) && accuracy.estimate.solvesAtAll() &&
                            (accuracy.meets(tolerance) || accuracy.atPrecision());
        record.outcome = solved ? successEnding(accuracy, tolerance, record.errorEstimate)
                                : illConditionedEnding(accuracy, record.errorEstimate);
        record.residual = accuracy.residual;
        record.backwardError = accuracy.backwardError();
        treated_.restoreResidual(r_);
        if (!treated_.restoreSolution(x_))
            record.outcome = {Verdict::breakdown, Reason::outOfRange};
        result.iterate = {std::move(x_), std::move(r_)};
        return result;
    }

private:
    void correct(const InverseProduct& inverse) {
        std::vector<double> correction(x_.size());
        inverse(r_.data(), correction.data(), false);
        std::ranges::transform(x_, correction, x_.begin(), std::plus());
        removeNullDrift(x_, system_.start, structure_.floatingParts);
    }

    Accuracy measure(SolveRecord& record) {
        const std::span<const double> b = system_.rhs;
        double* magnitudes = estimator_.magnitudes();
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
        accuracy.estimate = estimator_.estimate(x_.data(), b.data(), r_.data(), accuracy);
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

    const TreatedSystem& treated_;
    const Structure& structure_;
    const LinearSystem& system_;
    const Matrix& a_;
    Executor exec_{Device::cpu()};
    std::optional<Units> units_;
    std::shared_ptr<const Operator<double>> product_;
    ErrorEstimator estimator_;
    std::vector<double> x_, r_;
};

} // namespace

bool fitsDirectSolve(const Problem& problem) {
    const Matrix& matrix = *problem.system->matrix;
    return (matrix.rows <= mostRows && matrix.storedEntries() <= mostEntries) ||
           matrix.rows * (2 * std::int64_t{problem.facts.bandwidth} + 1) <= mostInBand;
}

DirectSolution solveDirectly(const Problem& problem, double tolerance, TaskControl& control) {
    if (!fitsDirectSolve(problem))
        throw Unsuitable({Reason::tooLargeToFactorise, mostRows, mostEntries, mostInBand});
    const Stopwatch watch;
    const TreatedSystem scaled(*problem.system, problem.facts.symmetric, {});
    if (const std::vector<double> zero(problem.system->rhs.size()); scaled.rhsNorm() == 0)
        return {zeroLoadRecord(zero.empty()), {zero, zero}};
    const InverseProduct inverse = factoriseMatrix(*scaled.system().matrix, problem.facts.symmetric, control);
    const double setupSeconds = watch.seconds();

    DirectSolution result;
    if (inverse)
        result = DirectRefinement(scaled, problem.facts).run(inverse, tolerance, control);
    else
        result.record.outcome = {Verdict::breakdown, Reason::zeroPivot};
    result.record.setupSeconds = setupSeconds;
    result.record.solveSeconds = watch.seconds() - setupSeconds;
    return result;
}

} // namespace residua
