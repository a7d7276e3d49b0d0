#pragma once

#include "kernels/base/task_control.hpp"
#include "kernels/solvers/solve_record.hpp"
#include "kernels/solvers/system.hpp"

#include <vector>

namespace residua {

/// An x, and its (b - Ax) / |b|.
struct Iterate {
    std::vector<double> solution;
    std::vector<double> residual;
};

/// A solve that has been set up, and goes forward a batch of iterations at a time. How they are split into batches,
/// and whether anyone looks at them, does not change the result.
class SolveSession {
public:
    virtual ~SolveSession() = default;

    /// Runs so many iterations, or until the run ends. Throws DeviceError.
    virtual void advance(std::int64_t iterations) = 0;
    /// Ends a run that is still going, as cancelled.
    virtual void cancel() = 0;
    /// Begins anew on a system with the same matrix, and keeps the set-up. Both systems must outlive the session.
    virtual void restartOn(const LinearSystem& system, TaskControl& control) = 0;

    virtual const SolveRecord& record() const = 0;
    bool ended() const { return record().outcome.verdict != Verdict::running; }
    virtual Iterate iterate() = 0;
    /// Empty unless the method estimates the diagonal of the inverse.
    virtual std::vector<double> variance() const { return {}; }
};

/// The record of a solve whose right-hand side is zero, or has no rows.
inline SolveRecord zeroLoadRecord(bool noUnknowns) {
    return {{.history = {0}, .residual = 0, .backwardError = 0, .errorEstimate = 0},
            {Verdict::converged, noUnknowns ? Reason::noUnknowns : Reason::zeroLoad}};
}

} // namespace residua
