#pragma once

#include "kernels/solvers/error_criterion.hpp"
#include "kernels/solvers/solver_spec.hpp"

#include <span>

namespace residua {

/// Decides when to compute the true residual, and then whether a run goes on, restarts or ends. It sees only
/// iteration numbers and residuals, never a clock, so runs repeat exactly. All residuals are relative to |b|.
/// Once the residual will do, it hands the run to an ErrorCriterion.
class StoppingCriterion {
public:
    /// `spread` is Structure::spread.
    StoppingCriterion(const SolverSpec& spec, const SolveSettings& settings, Index unknowns, double spread);

    /// Before the first iteration.
    Decision begin(const Accuracy& accuracy);
    /// After a halt or at nextCheck(). `expected` is the residual that the method believed likely.
    Decision review(std::span<const double> history, Halt halt, double expected, const Accuracy& accuracy);

    std::int64_t nextCheck() const { return nextCheck_; }
    /// The method halts when it expects a residual below the first, or reports one above the second.
    double target() const { return target_; }
    double ceiling() const { return ceiling_; }
    /// Null until the residual will do.
    const ErrorCriterion* errorCriterion() const { return byError_ ? &*byError_ : nullptr; }

private:
    Decision heedError(std::int64_t iteration, Halt halt, const Accuracy& accuracy);
    /// None if the residual will do.
    std::optional<Decision> heedResidual(std::span<const double> history, Halt halt, double expected,
                                         const Accuracy& accuracy);
    Ending floorEnding(const Accuracy& accuracy) const;
    Decision decide(std::span<const double> history, Halt halt, double expected, const Accuracy& accuracy);
    Decision restart(const Accuracy& accuracy);
    /// Restarts, unless the last few such restarts gained nothing.
    Decision restartOr(const Accuracy& accuracy, Ending otherwise);
    Decision heedTrend(std::span<const double> history, const Accuracy& accuracy, bool restarting);
    Ending judgeTrend(std::span<const double> history) const;
    Ending divergence(double residual) const;
    Ending breakdown(Halt halt) const;
    Ending limit(std::span<const double> history, const Accuracy& accuracy) const;

    SolverTraits traits_;
    SolveSettings settings_;
    std::int64_t patience_; ///< iterations without progress that make a stall
    double spread_;
    std::optional<ErrorCriterion> byError_;
    std::int64_t nextCheck_ = 0, secondChanceAt_ = 0;
    double target_ = 0, ceiling_ = 0;
    double firstResidual_ = 0, atRestart_ = 0, atLastCheck_ = 0, bestAtRestart_ = 0;
    int fruitlessRestarts_ = 0;
};

} // namespace residua
