#pragma once

#include "kernels/base/task_control.hpp"
#include "kernels/exec/device.hpp"
#include "kernels/solvers/methods.hpp"
#include "kernels/solvers/settings.hpp"
#include "kernels/solvers/solve_record.hpp"
#include "kernels/solvers/system.hpp"
#include "kernels/sparse/structure.hpp"

namespace residua {

/// An x, and its (b - Ax) / |b|.
struct Iterate {
    std::vector<double> solution;
    std::vector<double> residual;
};

/// The record of a solve whose right-hand side is zero, or has no rows.
SolveRecord zeroLoadRecord(bool noUnknowns);

/// One method solving one system on one device, a batch of iterations at a time.
/// How the iterations are split into batches, and whether anyone looks at them, does not change the result.
class Solver {
public:
    /// Does the set-up. `system` must outlive the solver; it is square, and has no zero on its diagonal if the method
    /// or the preconditioner divides by it and no treatment fills it. With the CPU as the device, settings.gpuMemory
    /// makes a method that can stream do so through host memory. Whatever the treatments, all results are those of
    /// `system`. Throws Unsuitable, DeviceError or Cancelled.
    Solver(const LinearSystem& system, const Structure& structure, Method method, const SolveSettings& settings,
           Device device, TaskControl& control = TaskControl::none());
    /// For a system that is solved only once. It finds the structure itself.
    Solver(const LinearSystem& system, bool symmetric, Method method, const SolveSettings& settings, Device device,
           TaskControl& control = TaskControl::none())
        : Solver(system, system.stencil ? Structure{symmetric} : findStructure(*system.matrix, symmetric), method,
                 settings, device, control) {}
    ~Solver();

    /// Runs so many iterations, or until the run ends. Throws DeviceError.
    void advance(std::int64_t iterations);
    /// Ends a run that is still going, as cancelled.
    void cancel();

    const SolveRecord& record() const;
    bool ended() const { return record().outcome.verdict != Verdict::running; }
    Iterate iterate();
    /// Empty unless the method estimates the diagonal of the inverse.
    std::vector<double> variance() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

} // namespace residua
