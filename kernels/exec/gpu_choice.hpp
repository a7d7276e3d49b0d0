#pragma once

// Which GPU to take, or why there is none.

#include "kernels/exec/device.hpp"

#include <optional>
#include <span>

namespace residua {

/// What a card can do at its peak.
struct GpuRating {
    bool usable = true; ///< new enough, and not closed to computing
    std::size_t memoryBytes = 0;
    double bytesPerSecond = 0;
    double singleFlops = 0;
    int singleToDouble = 2; ///< 2 on a card made for computing; 32 or 64 on one made for graphics

    bool isSlowInDouble() const { return singleToDouble > 8; }
};

/// The GPUs that the driver reported when it was first asked.
struct GpuSurvey {
    std::vector<GpuInfo> cards;
    std::vector<GpuRating> ratings; ///< of the same cards
    std::string whyNone;            ///< a sentence, if none is usable
    bool blamesDriver = false;      ///< one is installed, and too old
};
const GpuSurvey& gpuSurvey();
GpuSurvey simulatedSurvey();

/// The usable card that is fastest at sparse work in double precision, among those with room for `bytes`. If none has,
/// the largest.
std::optional<Device> bestGpu(std::size_t bytes = 0, std::span<const GpuRating> cards = gpuSurvey().ratings);

/// The survey for a driver that CUDA finds too old. Versions are as CUDA gives them: 12040 is 12.4, and 0 is no driver.
GpuSurvey surveyOfDriver(int driverVersion, int toolkitVersion);

} // namespace residua
