// Whether a request is valid, and whether two are the same.

#include "engine/base/input_error.hpp"
#include "engine/run/race.hpp"
#include "kernels/base/did_you_mean.hpp"
#include "kernels/exec/gpu_faults.hpp"
#include "kernels/solvers/methods.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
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
    require(!settings.omega || (*settings.omega > 0 && *settings.omega < 2), "ω must lie between 0 and 2.");
    require(settings.damping >= 0 && settings.damping < 1, "The damping must be at least 0 and below 1.");
    require(settings.restart >= 1 && settings.restart <= 1000, "The restart length must be from 1 to 1000.");
}

Method parseMethod(const std::string& name) {
    try {
        return Method::parse(name);
    } catch (const std::invalid_argument& error) {
        throw InputError(error.what());
    }
}

} // namespace

void validateRequests(std::span<const RunRequest> requests) {
    std::set<std::string_view> offered, asked;
    for (const RunRequest& request : requests) {
        const MethodInfo& method = *parseMethod(request.method).info;
        validateSettings(request.settings);
        int own = 0;
        for (const KernelInfo& kernel : method.kernels) {
            offered.insert(kernel.name);
            own += std::ranges::count(request.settings.kernels, kernel.name) > 0 ? 1 : 0;
        }
        if (own > 1 && !method.traits.kernelsCombine)
            throw InputError(fmt::format("{} runs one kernel at a time.", method.name));
        asked.insert(request.settings.kernels.begin(), request.settings.kernels.end());
    }
    for (const std::string_view name : asked)
        if (!offered.contains(name))
            throw InputError(offered.empty()
                                 ? fmt::format("The chosen methods have no kernel '{}'; rb-sor, gauss-seidel, "
                                               "qmrcgstab and bicgstab offer a choice.",
                                               name)
                                 : fmt::format("The chosen methods have no kernel '{}'.{} Choose from: {}.", name,
                                               didYouMean(name, {offered.begin(), offered.end()}),
                                               fmt::join(offered, ", ")));
    for (const RunRequest& request : requests)
        if (request.device && request.device->isGpu())
            requireGpu(request.device->gpu);
}

bool isSameRequest(const RunRequest& a, const RunRequest& b) {
    const auto essenceOf = [](const RunRequest& request) {
        // Bound by position, so that a new setting cannot be overlooked.
        const auto& [tolerance, limit, precision, omega, damping, restart, order, kernels, gpuMemory, traced, force,
                     treatments] = request.settings;
        return std::tuple(Method::parse(request.method).name(), request.device, request.allowDirect, tolerance, limit,
                          precision, omega, damping, restart, order, kernels, gpuMemory, force, treatments);
    };
    return essenceOf(a) == essenceOf(b);
}

} // namespace residua
