#include "engine/lessons/numerics/kernel_times.hpp"

#include "engine/analysis/measure_speed.hpp"
#include "engine/base/subtask_control.hpp"
#include "kernels/solvers/solver.hpp"
#include "kernels/sparse/grid.hpp"

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

/// Without the examination that makeProblem() adds, which would take longer than the timing.
Problem poisson(Index side, TaskControl& control) {
    const Stencil stencil{{side, side, 1}, 4, {}};
    Problem problem;
    problem.system = {std::make_shared<const Matrix>(gridMatrix(stencil, 0, control)),
                      std::vector(stencil.shape.cells(), 1.0),
                      {},
                      stencil};
    problem.facts.symmetric = true;
    return problem;
}

std::vector<RunRequest> requestsOf(KernelFamily family) {
    const bool sor = family == KernelFamily::sor;
    std::vector<RunRequest> requests;
    for (const std::string_view kernel : sor ? std::span<const std::string_view>(sorKernelNames) : qmrKernelNames) {
        // Neither method converges so soon on the smallest grid, so all kernels do the same work.
        RunRequest& request = requests.emplace_back(
            RunRequest{.method = sor ? "rb-sor" : "qmrcgstab", .settings = {.maxIterations = sor ? 256 : 96}});
        if (!kernel.empty())
            request.settings.kernels = {std::string(kernel)};
    }
    return requests;
}

} // namespace

std::vector<KernelTiming> timeKernels(KernelFamily family, Index side, Device device, TaskControl& control) {
    const std::vector<RunRequest> requests = requestsOf(family);
    SubtaskControl making(control, "Making the grid", 0, requests.size() + 1);
    const Problem problem = poisson(side, making);
    std::vector<KernelTiming> timings;
    for (const RunRequest& request : requests) {
        SubtaskControl part(control, device.isGpu() ? "Timing the GPU's kernels" : "Timing the CPU's kernels",
                            timings.size() + 1, requests.size() + 1);
        timings.push_back(timeKernel(problem, request, device, part));
    }
    return timings;
}

double gapBetweenKernels(KernelFamily family, Device device) {
    const Problem problem = poisson(48, TaskControl::none());
    std::vector<double> first;
    double apart = 0;
    for (const RunRequest& request : requestsOf(family)) {
        Solver solver(*problem.system, problem.facts, Method::parse(request.method), request.settings, device);
        solver.advance(16);
        const std::vector<double> x = solver.iterate().solution;
        if (first.empty())
            first = x;
        for (std::size_t i = 0; i < x.size(); ++i)
            apart = std::max(apart, std::abs(x[i] - first[i]));
    }
    return apart / std::ranges::max(first);
}

} // namespace residua
