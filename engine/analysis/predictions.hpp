#pragma once

// Predictions of a run's convergence, from a spectrum or from its residual history.

#include "engine/analysis/spectra.hpp"
#include "engine/run/run.hpp"

namespace residua {

/// The spectrum that governs a run: its preconditioner's, or the diagonal's for a stationary method.
Preconditioning preconditioningOf(const Run& run);
/// The matrix's own, then that of each run that has begun, each once.
std::vector<Preconditioning> preconditioningsOf(const Runs& runs);

/// The residual after k iterations is about factor · rateᵏ times the first.
struct Prediction {
    double rate = 1;
    double factor = 1;
    bool isBound = false; ///< it is at most that, rounding aside

    /// Infinite if the residual does not fall.
    double iterationsToFall(double share) const;
};

/// The rate that theory predicts; unset if there is none for the method and the matrix, or the estimates have not
/// converged.
std::optional<Prediction> predict(const Spectra& spectra, const Run& run);

/// A bound on |x - exact| / |exact|: the condition number times the residual. Unset unless the condition's estimate has
/// converged.
std::optional<double> errorBound(const Spectra& spectra, const Run& run);

struct Remainder {
    double iterations, seconds;
};

/// What a run still needs to meet its tolerance at its recent rate. Nothing if it is too young or is not falling.
std::optional<Remainder> remainderOf(const Run& run);

} // namespace residua
