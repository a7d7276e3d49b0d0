#pragma once

#include "kernels/solvers/error_estimator.hpp"
#include "kernels/solvers/setup.hpp"

namespace residua {

/// The norms of an iterate's residual, computed afresh in double precision.
struct Measurement {
    double residual = 0;   ///< |b - Ax|, with each row's weight
    double magnitude = 0;  ///< ‖ |A||x| + |b| ‖ likewise, the scale of the rounding in b - Ax
    double unweighted = 0; ///< |b - Ax| as the method sees it
};

/// Runs a method as iterative refinement. The method always solves A e = b - A x from e = 0, in its own precision,
/// and x is kept here in double. A start vector, a restart and mixed precision are then all the same thing.
class IterativeRefinement {
public:
    /// Sets the method up. load() must follow.
    static std::unique_ptr<IterativeRefinement> make(const SetupContext& setup, bool isWeighted);
    virtual ~IterativeRefinement() = default;

    /// Takes a right-hand side and a start; an empty `x` is zero. The rows' `weights` in a measurement are 1 if empty.
    /// `units` is null for a well-scaled system.
    virtual void load(std::span<const double> b, std::span<const double> x, std::span<const double> weights,
                      const Units* units) = 0;

    /// Of x + e. It does not disturb the method. The magnitude takes a second product.
    virtual Measurement measure(bool withMagnitude) = 0;
    /// Of the x + e just measured with its magnitude, whose `norms` those are.
    virtual ErrorEstimate estimateError(const Accuracy& norms) = 0;
    /// See ErrorEstimator::pin().
    virtual void pin() = 0;
    /// Takes another x, with e = 0. A measurement and a restart must follow.
    virtual void replace(std::span<const double> x) = 0;
    /// Zeroes the rows of that measurement's residual which are only rounding, and returns the norm of the rest. The
    /// rounding of heavy rows would otherwise be all that a restarted method sees. Only for a badly scaled system.
    virtual double dropRounding() = 0;
    /// Makes the x + e just measured the new x, and starts the method on its residual, divided by `scale`.
    virtual void restart(double scale) = 0;
    /// Queues so many iterations; those that follow a halt do nothing.
    virtual void queue(int iterations) = 0;
    /// Says how many of them really ran.
    virtual void confirm(int iterations) = 0;

    /// Of the last measurement.
    virtual std::vector<double> solution() const = 0;
    virtual std::vector<double> residual() const = 0;

    virtual std::vector<double> variance() const = 0;
    virtual std::optional<StreamingReport> streaming() const = 0;
};

} // namespace residua
