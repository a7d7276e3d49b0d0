#include "kernels/exec/gpu_choice.hpp"

#include "kernels/exec/gpu_faults.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace residua {

const std::vector<GpuInfo>& gpus() {
    return gpuSurvey().cards;
}

GpuSurvey simulatedSurvey() {
    return {{simulatedGpu()}, {{.memoryBytes = simulatedGpu().memoryBytes}}};
}

std::optional<Device> bestGpu(std::size_t bytes, std::span<const GpuRating> cards) {
    // A product with packed rows, which has the most arithmetic of the usual kernels.
    constexpr double flopsAByte = 0.5;
    const auto merit = [&](const GpuRating& card) {
        return std::tuple(card.usable, std::min(card.memoryBytes, bytes),
                          std::min(card.bytesPerSecond, card.singleFlops / card.singleToDouble / flopsAByte));
    };
    const auto best = std::ranges::max_element(cards, {}, merit);
    if (best == cards.end() || !best->usable)
        return {};
    return Device::cuda(static_cast<int>(best - cards.begin()));
}

GpuSurvey surveyOfDriver(int driverVersion, int toolkitVersion) {
    if (driverVersion == 0)
        return {.whyNone = "No CUDA GPU was found: no NVIDIA driver is installed."};
    return {.whyNone = fmt::format(
                "The NVIDIA driver is too old: it supports CUDA {}.{}, and Residua needs CUDA {}. Update the "
                "driver to use the GPU.",
                driverVersion / 1000, driverVersion % 1000 / 10, toolkitVersion / 1000),
            .blamesDriver = true};
}

} // namespace residua
