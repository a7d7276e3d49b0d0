#pragma once

#include "kernels/solvers/accuracy.hpp"
#include "kernels/solvers/iteration.hpp"
#include "kernels/solvers/methods.hpp"
#include "kernels/solvers/settings.hpp"

namespace residua {

/// Decides when to compute the true residual, and then whether a run goes on, restarts or ends. It sees only
/// iteration numbers and residuals, never a clock, so runs repeat exactly. All residuals are relative to |b|.
class Referee {
public:
    Referee(Method method, const SolveSettings& settings, Index unknowns);

    struct Ruling {
        Outcome outcome; ///< `running` to go on
        bool restart = false;
    };

    /// Before the first iteration.
    Ruling begin(const Accuracy& accuracy);
    /// After a halt or at nextCheck(). `expected` is the residual that the method believed likely.
    Ruling review(std::span<const double> history, Halt halt, double expected, const Accuracy& accuracy);

    std::int64_t nextCheck() const { return nextCheck_; }
    /// The method halts when it expects a residual below the first, or reports one above the second.
    double target() const { return target_; }
    double ceiling() const { return ceiling_; }

private:
    Ruling decide(std::span<const double> history, Halt halt, double expected, const Accuracy& accuracy);
    Ruling restart(const Accuracy& accuracy);
    /// Restarts, unless the last few such restarts gained nothing.
    Ruling restartOr(const Accuracy& accuracy, Outcome otherwise);
    Ruling heedTrend(std::span<const double> history, const Accuracy& accuracy, bool restarting);
    Outcome judgeTrend(std::span<const double> history) const;
    Outcome divergence(double residual) const;
    Outcome breakdown(Halt halt) const;
    Outcome limit(std::span<const double> history, const Accuracy& accuracy) const;
    std::string strongerMethod() const;

    Method method_;
    SolveSettings settings_;
    std::int64_t patience_; ///< iterations without progress that make a stall
    std::int64_t nextCheck_ = 0, secondChanceAt_ = 0;
    double target_ = 0, ceiling_ = 0;
    double firstResidual_ = 0, atRestart_ = 0, atLastCheck_ = 0, bestAtRestart_ = 0;
    int fruitlessRestarts_ = 0;
};

} // namespace residua
