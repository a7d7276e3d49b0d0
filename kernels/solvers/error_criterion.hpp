#pragma once

#include "kernels/solvers/accuracy.hpp"
#include "kernels/solvers/iterative_method.hpp"
#include "kernels/solvers/settings.hpp"

namespace residua {

/// Whether a run goes on, restarts or ends.
struct Decision {
    Ending outcome; ///< `running` to go on
    bool restart = false;
    bool pin = false; ///< x is to be pinned in the ErrorEstimator
};

/// Whether a run that can get no further may succeed: its error is small, and its residual near the rounding.
bool isRightEnough(const Accuracy& accuracy, double tolerance);

/// Has the last word on a run whose residual is as small as it need be, or as rounding lets it be. The run succeeds
/// once its estimated error is small too, and goes on until then. The method's own norm has lost sight of what is left,
/// so the run is checked by its count of iterations.
class ErrorCriterion {
public:
    /// `patience` iterations without progress make a stall.
    ErrorCriterion(const SolveSettings& settings, std::int64_t patience) : settings_(settings), patience_(patience) {}

    Decision review(std::int64_t iteration, Halt halt, const Accuracy& accuracy);
    std::int64_t nextCheck() const { return nextCheck_; }
    /// The estimate that the last review went by.
    double error() const { return error_; }

private:
    Decision atFloor(std::int64_t iteration, const Accuracy& accuracy);
    Decision duringCorrection(std::int64_t iteration, Halt halt, const Accuracy& accuracy);
    Decision beginCorrection(std::int64_t iteration, const Accuracy& accuracy);
    Ending stall(const Accuracy& accuracy) const;

    SolveSettings settings_;
    std::int64_t patience_;
    std::int64_t nextCheck_ = 0;
    double error_ = 0;

    double atLastCheck_ = HUGE_VAL, best_ = HUGE_VAL, bestAtRestart_ = HUGE_VAL; ///< backward errors
    std::int64_t bestAt_ = 0;
    int fruitlessRestarts_ = 0;

    std::int64_t correctionLength_ = 0; ///< zero until the error is being measured by a correction
    double lastCorrection_ = HUGE_VAL;
};

} // namespace residua
