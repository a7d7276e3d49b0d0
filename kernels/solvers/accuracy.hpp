#pragma once

#include "kernels/solvers/verdict.hpp"

#include <algorithm>
#include <cmath>

namespace residua {

/// What an ErrorEstimator makes of an iterate. Errors and distances are relative, in the worst block of unknowns.
struct ErrorEstimate {
    double error = HUGE_VAL;
    double fromResidual = HUGE_VAL;  ///< the part of that estimate which does not depend on how x has moved
    double backwardError = HUGE_VAL; ///< componentwise if the system is badly scaled
    double residual = HUGE_VAL;      ///< relative to the load, with the rows weighted as in that backward error
    double ofClusters = 0;           ///< the same for the worst of the clusters, each by itself
    /// Of the small values of a block, in case they are a field of their own. They may be only noise, so this
    /// never fails a run that has come down to the rounding.
    double ofSmallField = 0;
    double sinceLast = 1, sincePinned = 1; ///< how far x has moved

    /// A huge x has a small backward error even where there is no solution.
    bool solvesAtAll() const { return residual < 1e-4; }
};

/// The estimated error that a run aims at. It lies far below what is promised, since an estimate may be too low.
inline double errorAim(double tolerance) {
    return 100 * tolerance;
}
/// The most that is accepted where rounding keeps a run from that aim.
inline double errorLimit(double tolerance) {
    return std::max(errorAim(tolerance), 2e-5);
}

/// How well an x solves a system, from b - Ax computed afresh in double precision.
struct Accuracy {
    double residual = 0;  ///< |b - Ax| / |b|
    double magnitude = 0; ///< ‖ |A||x| + |b| ‖ / |b|
    ErrorEstimate estimate = {};

    double backwardError() const { return residual == 0 ? 0 : residual / magnitude; }
    /// How far another program's rounding may move `residual`.
    double noise() const { return 0x1p-53 * magnitude; }
    /// Whether the residual is within the tolerance however it is recomputed.
    bool meets(double tolerance) const { return residual + noise() <= tolerance; }
    /// Whether no x in double precision would have a much smaller residual.
    bool atPrecision() const { return backwardError() < 1e-14; }
};

/// For an x whose `error` is small enough: `converged` if the residual meets the tolerance, else `at-precision`.
Ending successEnding(const Accuracy& accuracy, double tolerance, double error);
/// For an x whose `error` stays too large, although its residual is only rounding.
Ending illConditionedEnding(const Accuracy& accuracy, double error);

} // namespace residua
