#include "kernels/solvers/accuracy.hpp"

namespace residua {

Ending successEnding(const Accuracy& accuracy, double tolerance, double error) {
    if (accuracy.meets(tolerance))
        return {Verdict::converged, {Reason::withinTolerance, error, accuracy.residual, tolerance}};
    const Reason reason = accuracy.residual < accuracy.noise() / 10  ? Reason::belowRounding
                          : accuracy.residual > 4 * accuracy.noise() ? Reason::atMethodsRounding
                                                                     : Reason::atRounding;
    return {Verdict::atPrecision, {reason, error, accuracy.residual, accuracy.noise(), accuracy.backwardError()}};
}

Ending illConditionedEnding(const Accuracy& accuracy, double error) {
    return {Verdict::stagnated, {Reason::illConditioned, accuracy.residual, error}};
}

} // namespace residua
