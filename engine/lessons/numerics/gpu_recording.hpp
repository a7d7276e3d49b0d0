#pragma once

// The timings of the lessons on memory and on streaming, kept for machines that have no GPU.

#include "engine/lessons/numerics/kernel_times.hpp"
#include "engine/lessons/numerics/streamed_sweeps.hpp"

#include <map>

namespace residua {

struct GpuRecording {
    std::string gpu;
    std::string host; ///< the CPU beside it
    double copyBytesPerSecond = 0;
    std::map<std::pair<KernelFamily, Index>, std::vector<KernelTiming>> kernels; ///< by the grid's side
    std::map<Scheme, std::vector<StreamedPass>> passes;
};

/// Takes all the timings that the lessons can show. Throws DeviceError or Cancelled.
GpuRecording recordGpu(Device gpu, TaskControl& control = TaskControl::none());

/// A line for each timing, with comments that name the columns.
std::string textOf(const GpuRecording& recording);
/// Throws InputError.
GpuRecording readGpuRecording(const std::string& path);

} // namespace residua
