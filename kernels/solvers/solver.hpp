#pragma once

#include "kernels/base/task_control.hpp"
#include "kernels/exec/device.hpp"
#include "kernels/solvers/session.hpp"
#include "kernels/solvers/settings.hpp"
#include "kernels/solvers/solver_spec.hpp"
#include "kernels/solvers/system.hpp"
#include "kernels/sparse/structure.hpp"

namespace residua {

/// One iterative method solving one system on one device.
class Solver final : public SolveSession {
public:
    /// Does the set-up. `system` must outlive the solver; it is square, and has no zero on its diagonal if the method
    /// or the preconditioner divides by it and no treatment fills it. With the CPU as the device, settings.gpuMemory
    /// makes a method that can stream do so through host memory. Whatever the treatments, all results are those of
    /// `system`. Throws Unsuitable, DeviceError or Cancelled.
    Solver(const LinearSystem& system, const Structure& structure, const SolverSpec& spec,
           const SolveSettings& settings, Device device, TaskControl& control = TaskControl::none());
    /// For a system that is solved only once. It finds the structure itself.
    Solver(const LinearSystem& system, bool symmetric, const SolverSpec& spec, const SolveSettings& settings,
           Device device, TaskControl& control = TaskControl::none())
        : Solver(system, system.stencil ? Structure{symmetric} : findStructure(*system.matrix, symmetric), spec,
                 settings, device, control) {}
    ~Solver() override;

    void advance(std::int64_t iterations) override;
    void cancel() override;
    void restartOn(const LinearSystem& system, TaskControl& control) override;
    const SolveRecord& record() const override;
    Iterate iterate() override;
    std::vector<double> variance() const override;

private:
    class State;
    std::shared_ptr<State> state_;
};

} // namespace residua
