#include "kernels/solvers/error_criterion.hpp"

#include <algorithm>

namespace residua {
namespace {

constexpr double roundingLevel = 1e-14;

/// A method that works on the scaled system has a floor of its own, a little above that of the user's residual.
bool residualWillDo(const Accuracy& accuracy, double tolerance) {
    return accuracy.meets(tolerance) || accuracy.backwardError() < 100 * roundingLevel;
}

} // namespace

bool isRightEnough(const Accuracy& accuracy, double tolerance) {
    return residualWillDo(accuracy, tolerance) &&
           std::max(accuracy.estimate.error, accuracy.residual) <= errorLimit(tolerance);
}

Decision ErrorCriterion::review(std::int64_t iteration, Halt halt, const Accuracy& accuracy) {
    if (correctionLength_ > 0)
        return duringCorrection(iteration, halt, accuracy);
    const ErrorEstimate& estimate = accuracy.estimate;
    error_ = estimate.error;
    if (std::max(error_, estimate.ofSmallField) <= errorAim(settings_.tolerance) &&
        isRightEnough(accuracy, settings_.tolerance))
        return {successEnding(accuracy, settings_.tolerance, error_)};
    if (accuracy.atPrecision() && estimate.backwardError < roundingLevel)
        return atFloor(iteration, accuracy);

    // A recurrence that has parted from the true residual moves x no more, and only a restart gets further.
    const double backward = estimate.backwardError;
    const bool due = iteration >= nextCheck_;
    const bool idle = due && std::abs(backward - atLastCheck_) < backward / 100 && estimate.sinceLast < backward / 100;
    const bool spent = idle || (halt != notHalted && halt != cycleEnded);
    if (spent) {
        fruitlessRestarts_ = backward < bestAtRestart_ / 2 ? 0 : fruitlessRestarts_ + 1;
        bestAtRestart_ = std::min(bestAtRestart_, backward);
    }
    // Near the floor a backward error wanders, and only its halving is progress.
    const bool nearFloor = backward < 1e3 * roundingLevel;
    if (backward < (nearFloor ? 0.5 : 0.999) * best_) {
        best_ = backward;
        bestAt_ = iteration;
    }
    constexpr int mostFruitless = 3;
    const std::int64_t wait = std::max(nearFloor ? 32 : patience_, iteration / (nearFloor ? 4 : 2));
    if (fruitlessRestarts_ > mostFruitless || iteration - bestAt_ > wait) {
        const bool isRounding = accuracy.atPrecision() && backward < 100 * roundingLevel;
        if (!isRounding && estimate.ofSmallField > errorLimit(settings_.tolerance)) {
            error_ = std::max(error_, estimate.ofSmallField);
            return {stall(accuracy)};
        }
        if (isRightEnough(accuracy, settings_.tolerance))
            return {successEnding(accuracy, settings_.tolerance, error_)};
        return nearFloor && residualWillDo(accuracy, settings_.tolerance) ? atFloor(iteration, accuracy)
                                                                          : Decision{stall(accuracy)};
    }
    if (due) {
        nextCheck_ = iteration + std::max<std::int64_t>(4, iteration / 8 / 2 * 2);
        atLastCheck_ = backward;
    }
    error_ = std::max(error_, estimate.ofSmallField);
    return {{}, spent || halt == cycleEnded};
}

/// Rounding is all that is left of the residual, so it says no more of the error. If the estimate from it is too large,
/// the error is measured instead, as the size of one more correction.
Decision ErrorCriterion::atFloor(std::int64_t iteration, const Accuracy& accuracy) {
    if (std::max({error_, accuracy.residual, accuracy.estimate.ofSmallField}) <= errorLimit(settings_.tolerance))
        return {successEnding(accuracy, settings_.tolerance, error_)};
    if (!accuracy.estimate.solvesAtAll())
        return {illConditionedEnding(accuracy, error_)};
    correctionLength_ = std::max<std::int64_t>(8, iteration);
    return beginCorrection(iteration, accuracy);
}

Decision ErrorCriterion::beginCorrection(std::int64_t iteration, const Accuracy& accuracy) {
    if (accuracy.residual == 0) {
        error_ = accuracy.estimate.residual;
        return {successEnding(accuracy, settings_.tolerance, error_)};
    }
    nextCheck_ = iteration + correctionLength_;
    return {.restart = true, .pin = true};
}

Decision ErrorCriterion::duringCorrection(std::int64_t iteration, Halt halt, const Accuracy& accuracy) {
    if (iteration < nextCheck_ && halt == cycleEnded && accuracy.residual > 0)
        return {{}, true};
    const ErrorEstimate& estimate = accuracy.estimate;
    if (iteration < nextCheck_ && halt == notHalted) { // the limit of iterations has cut the correction short
        error_ = std::max(error_, estimate.ofSmallField);
        return {};
    }
    // A method that broke down has not shown that there was nothing to correct.
    const bool complete = iteration >= nextCheck_ || halt == reachedTarget || estimate.sincePinned > 0;
    error_ = complete ? std::max({estimate.sincePinned, estimate.backwardError, estimate.ofClusters}) : error_;
    if (error_ <= errorLimit(settings_.tolerance) && residualWillDo(accuracy, settings_.tolerance) &&
        estimate.backwardError < 1e3 * roundingLevel)
        return {successEnding(accuracy, settings_.tolerance, error_)};
    if (!(error_ < lastCorrection_ / 2))
        return {illConditionedEnding(accuracy, error_)};
    lastCorrection_ = error_;
    return beginCorrection(iteration, accuracy);
}

Ending ErrorCriterion::stall(const Accuracy& accuracy) const {
    const Reason reason = settings_.precision == Precision::float32 ? Reason::errorStallsInSingle : Reason::errorStalls;
    return {Verdict::stagnated, {reason, accuracy.residual, error_, accuracy.estimate.backwardError}};
}

} // namespace residua
