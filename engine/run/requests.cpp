// Whether a request is valid, whether two are the same, and which solver one has come to.

#include "engine/base/input_error.hpp"
#include "engine/run/race.hpp"
#include "kernels/exec/gpu_faults.hpp"

#include <tuple>

namespace residua {
namespace {

void require(bool holds, const char* rule) {
    if (!holds)
        throw InputError(rule);
}

void validateSettings(const SolveSettings& settings) {
    require(settings.tolerance > 0 && settings.tolerance < 1, "The tolerance must lie between 0 and 1.");
    require(settings.maxIterations >= 0 && settings.maxIterations <= 1'000'000'000,
            "The iteration limit must be from 0 to 1,000,000,000.");
}

void validateSolver(const SolverSpec& solver) {
    try {
        solver.check();
    } catch (const std::invalid_argument& error) {
        throw InputError(error.what());
    }
}

} // namespace

void validateRequests(std::span<const RunRequest> requests) {
    for (const RunRequest& request : requests) {
        validateSolver(request.solver);
        validateSettings(request.settings);
    }
    for (const RunRequest& request : requests)
        if (request.device && request.device->isGpu())
            requireGpu(request.device->gpu);
}

bool isSameRequest(const RunRequest& a, const RunRequest& b) {
    const auto essenceOf = [](const RunRequest& request) {
        // Bound by position, so that a new setting cannot be overlooked.
        const auto& [tolerance, limit, precision, gpuMemory, traced, force, treatments] = request.settings;
        return std::tuple(request.solver, request.device, request.allowDirect, tolerance, limit, precision, gpuMemory,
                          force, treatments, request.petsc);
    };
    return essenceOf(a) == essenceOf(b);
}

SolverSpec solverAsRun(const Run& run) {
    return run.solver.inheriting(SolverSpec().with("omega", run.omega));
}

} // namespace residua
