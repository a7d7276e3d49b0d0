#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

namespace residua {

/// Where work runs: all CPU cores, or one GPU.
struct Device {
    int gpu = -1;

    static Device cpu() { return {}; }
    static Device cuda(int index = 0) { return {index}; }

    bool isGpu() const { return gpu >= 0; }
    /// "cpu", or "cuda" for the first GPU and "cuda:N" for the others.
    std::string name() const;
    bool operator==(const Device&) const = default;
};

struct GpuInfo {
    std::string name;
    std::size_t memoryBytes = 0;
    int computeCapability = 0; ///< 90 for sm_90
    int multiprocessors = 0;
};

/// The machine's GPUs, in CUDA's order; none without a driver. The first call wakes the driver.
const std::vector<GpuInfo>& gpus();

std::string cpuName();

/// Threads that host loops use. Results do not depend on it.
int hostThreads();
/// Sets hostThreads() for the whole process; 0 means every core.
void setHostThreads(int threads);

/// A device is missing or has failed.
class DeviceError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// An allocation did not fit. The device is still usable.
class OutOfMemory : public DeviceError {
public:
    /// `needed` and `available` count the whole piece of work, not only the allocation that failed.
    OutOfMemory(Device device, std::size_t needed, std::size_t available);
};

/// Three digits and a binary unit, such as "1.50 GiB".
std::string formatBytes(std::size_t bytes);

} // namespace residua
