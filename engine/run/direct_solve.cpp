#include "engine/run/direct_solve.hpp"

#include "engine/run/lu_factors.hpp"
#include "kernels/base/stopwatch.hpp"
#include "kernels/solvers/error_estimator.hpp"
#include "kernels/solvers/null_drift.hpp"
#include "kernels/solvers/scaled_system.hpp"

#include <fmt/format.h>

namespace residua {
namespace {

constexpr Index mostRows = 50'000;
constexpr std::int64_t mostEntries = 2'500'000, mostInBand = 10'000'000;

/// Iterative refinement with residuals in extended precision, so that the corrections measure the error and not the
/// rounding of b - Ax (Demmel and others, 2006).
class DirectRefinement {
public:
    DirectRefinement(const Problem& problem, const ScaledSystem& system)
        : problem_(problem), system_(system), a_(system.matrix()), product_(productOf(exec_, a_)),
          x_(system.start().begin(), system.start().end()), r_(a_.rows) {
        x_.resize(a_.rows);
        std::optional<Units> units;
        if (!problem.facts.isEven())
            units = {findUnitBlocks(a_, system.rhs(), problem.facts.symmetric), &a_, {}, problem.facts.clusterOf};
        estimator_.emplace(product_, units ? &*units : nullptr, Buffer<Index>(), true);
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
            record.notes.emplace_back("The matrix is singular as far as double precision can tell, so this is one "
                                      "solution of many.");
        }
        const bool solved = record.errorEstimate <= errorLimit(tolerance) && accuracy.estimate.solvesAtAll() &&
                            (accuracy.meets(tolerance) || accuracy.atPrecision());
        record.outcome = solved ? successOutcome(accuracy, tolerance, record.errorEstimate)
                                : illConditionedOutcome(accuracy, record.errorEstimate);
        record.residual = accuracy.residual;
        record.backwardError = accuracy.backwardError();
        for (double& value : r_)
            value /= system_.rhsNorm();
        result.iterate = {std::move(x_), std::move(r_)};
        if (!system_.unscaleSolution(result.iterate.solution))
            record.outcome = ScaledSystem::outOfRange();
        return result;
    }

private:
    static Operator<double> productOf(Executor& exec, const Matrix& a) {
        if (a.isDense())
            return {exec, a};
        return {exec, std::make_shared<const DeviceCsr>(DeviceCsr::mirror(exec, a)), Packing::rows};
    }

    void correct(const InverseProduct& inverse) {
        std::vector<double> correction(x_.size());
        inverse(r_.data(), correction.data(), false);
        std::ranges::transform(x_, correction, x_.begin(), std::plus());
        removeNullDrift(x_, system_.start(), problem_.facts.floatingParts);
    }

    Accuracy measure(SolveRecord& record) {
        const std::span<const double> b = system_.rhs();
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
        Accuracy accuracy{std::sqrt(squares) / system_.rhsNorm(), std::sqrt(magnitudeSquares) / system_.rhsNorm()};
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
            load = std::max(load, std::abs(system_.rhs()[row]) / largest);
        }
        return std::max(accuracy.estimate.fromResidual, residual / load) <= errorLimit(tolerance);
    }

    const Problem& problem_;
    const ScaledSystem& system_;
    const Matrix& a_;
    Executor exec_{Device::cpu()};
    Operator<double> product_;
    std::optional<ErrorEstimator> estimator_;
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
        throw Unsuitable(fmt::format("Sparse LU takes at most {} rows and {} entries, or a band of {} entries.",
                                     mostRows, mostEntries, mostInBand),
                         "Use auto.");
    const Stopwatch watch;
    const ScaledSystem scaled(*problem.system);
    if (const std::vector<double> zero(scaled.rhs().size()); scaled.rhsNorm() == 0)
        return {zeroLoadRecord(zero.empty()), {zero, zero}};
    const InverseProduct inverse = factoriseMatrix(scaled.matrix(), problem.facts.symmetric, control);
    const double setupSeconds = watch.seconds();

    DirectSolution result;
    if (inverse)
        result = DirectRefinement(problem, scaled).run(inverse, tolerance, control);
    else
        result.record.outcome = {Verdict::breakdown, "The matrix is singular: elimination met a zero pivot.",
                                 "Look for dependent equations or a missing boundary condition."};
    result.record.setupSeconds = setupSeconds;
    result.record.solveSeconds = watch.seconds() - setupSeconds;
    return result;
}

} // namespace residua
