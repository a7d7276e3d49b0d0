#include "kernels/solvers/accuracy.hpp"

#include <fmt/format.h>

namespace residua {

Outcome successOutcome(const Accuracy& accuracy, double tolerance, double error) {
    const std::string ofError = fmt::format(" The error is estimated at {:.1g}.", error);
    const std::string acceptIt = "No method will do much better. Accept the result, or loosen the tolerance.";
    if (accuracy.meets(tolerance))
        return {Verdict::converged,
                fmt::format("The true residual, {:.2g}, is within the tolerance of {:g}.{}", accuracy.residual,
                            tolerance, ofError),
                ""};
    if (accuracy.residual < accuracy.noise() / 10)
        return {Verdict::atPrecision,
                fmt::format("The residual is {:.2g}, but rounding in b - Ax could reach {:.2g} for this system, so "
                            "nothing smaller can be vouched for.{}",
                            accuracy.residual, accuracy.noise(), ofError),
                acceptIt};
    if (accuracy.residual > 4 * accuracy.noise())
        return {
            Verdict::atPrecision,
            fmt::format("The method's own rounding stops the residual at {:.2g}, with a backward error of {:.2g}.{}",
                        accuracy.residual, accuracy.backwardError(), ofError),
            fmt::format("Accept the result, or loosen the tolerance. Another method may come nearer to {:.1g}, "
                        "the rounding in b - Ax.",
                        accuracy.noise())};
    return {Verdict::atPrecision,
            fmt::format("The residual stops at {:.2g} with a backward error of {:.2g}: as accurate as double "
                        "precision allows for this system.{}",
                        accuracy.residual, accuracy.backwardError(), ofError),
            acceptIt};
}

Outcome illConditionedOutcome(const Accuracy& accuracy, double error) {
    return {Verdict::stagnated,
            fmt::format("Rounding alone leaves a residual of {:.2g} and an estimated error of {:.1g}: the matrix is "
                        "singular, or too ill-conditioned for double precision.",
                        accuracy.residual, error),
            "Lessen any extreme contrast of coefficients, and check that fixed values hold every part."};
}

} // namespace residua
