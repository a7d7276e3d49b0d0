#pragma once

#include "kernels/base/portable.hpp"
#include "kernels/solvers/solve_record.hpp"

#include <limits>

namespace residua {

/// Why the device stopped iterating.
enum Halt : int { notHalted, reachedTarget, blewUp, cycleEnded, brokeDown, indefiniteMatrix, indefinitePreconditioner };

/// The part of a solve's state that kernels write and the host reads once a batch. `halt` is the executor's gate.
struct Progress {
    static constexpr int ringSize = 256;

    int halt = notHalted;
    int steps = 0; ///< since the host last looked
    double target = 0;
    double ceiling = std::numeric_limits<double>::infinity();
    double expected = 0;
    double norms[ringSize] = {};

    /// Ends a step. `norm` is the method's estimate or bound of its residual; `likely` is what stops it.
    RESIDUA_HD void record(double norm, double likely) {
        norms[steps++] = norm;
        expected = likely;
        if (likely <= target)
            halt = reachedTarget;
        else if (!(norm < ceiling))
            halt = blewUp;
    }
    RESIDUA_HD void record(double norm) { record(norm, norm); }
    RESIDUA_HD void stop(Halt reason) { halt = halt == notHalted ? reason : halt; }
};

/// A method's state on an executor, for A x = b from x = 0. Starts, restarts and verdicts are the Solver's.
template <class Real>
class IterativeMethod {
public:
    virtual ~IterativeMethod() = default;

    /// Begins anew. `b` has a norm near 1 and lives until the next start.
    virtual void start(const Real* b) = 0;
    /// Queues the iteration that follows `done` others. Its last kernel calls Progress::record().
    virtual void step(std::int64_t done) = 0;
    /// Queues `count` iterations that follow `done` others, if the method has a better way than step by step.
    virtual bool stepsAtOnce(std::int64_t /*done*/, int /*count*/) { return false; }
    /// x after `done` iterations. Asking for it does not change the iterates.
    virtual const Real* solution(std::int64_t done) = 0;

    /// From this iteration on, step(k + 2) queues just what step(k) does, so that steps can be recorded and replayed.
    virtual std::int64_t repeatsFrom() const { return 0; }
    static constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

    /// An estimate of the diagonal of the inverse, if the method has one.
    virtual std::vector<double> variance() const { return {}; }
    virtual std::optional<StreamingReport> streaming() const { return {}; }
};

/// z = M⁻¹ r for a fixed M that resembles A.
template <class Real>
class Preconditioner {
public:
    virtual ~Preconditioner() = default;

    /// Queues it; r and z differ.
    virtual void apply(const Real* r, Real* z) = 0;
    /// Not null if M is diagonal. Methods then merge it into their own kernels.
    virtual const Real* inverseDiagonal() const { return nullptr; }
    /// Of one application that is not merged.
    virtual IterationCost cost() const { return {}; }
};

} // namespace residua
