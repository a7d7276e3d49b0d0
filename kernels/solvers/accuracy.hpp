#pragma once

#include "kernels/solvers/verdict.hpp"

namespace residua {

/// How well an x solves a system, from b - Ax computed afresh in double precision.
struct Accuracy {
    double residual = 0;  ///< |b - Ax| / |b|
    double magnitude = 0; ///< ‖ |A||x| + |b| ‖ / |b|

    double backwardError() const { return residual == 0 ? 0 : residual / magnitude; }
    /// How far another program's rounding may move `residual`.
    double noise() const { return 0x1p-53 * magnitude; }
    /// Whether the residual is within the tolerance however it is recomputed.
    bool meets(double tolerance) const { return residual + noise() <= tolerance; }
    /// Whether no x in double precision would do much better.
    bool atPrecision() const { return backwardError() < 1e-14 && residual < 1e-4; }
};

Outcome convergedOutcome(const Accuracy& accuracy, double tolerance);

/// For a run that can no longer lower its residual because of rounding: `at-precision` or `stagnated`.
Outcome floorOutcome(const Accuracy& accuracy, bool singlePrecision);

} // namespace residua
