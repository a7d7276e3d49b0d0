#include "kernels/exec/device.hpp"

#include "kernels/exec/host_cores.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <array>
#include <atomic>
#include <fstream>

namespace residua {
namespace {

std::atomic<int> chosenThreads = 0;

} // namespace

std::string Device::name() const {
    if (!isGpu())
        return "cpu";
    return gpu == 0 ? "cuda" : fmt::format("cuda:{}", gpu);
}

std::string cpuName() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);)
        if (line.starts_with("model name"))
            return line.substr(line.find(':') + 2);
    return "CPU";
}

int hostThreads() {
    static const int allCores = coresWithinQuota(omp_get_max_threads(), "/"); // which heeds OMP_NUM_THREADS
    const int chosen = chosenThreads;
    return chosen > 0 ? chosen : allCores;
}

void setHostThreads(int threads) {
    chosenThreads = threads;
}

OutOfMemory::OutOfMemory(Device device, std::size_t needed, std::size_t available)
    : DeviceError(fmt::format("Not enough {}memory: this needs at least {}, and {} is available.",
                              device.isGpu() ? "GPU " : "", formatBytes(needed), formatBytes(available))) {}

std::string formatBytes(std::size_t bytes) {
    constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    auto amount = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; amount >= 999.5; ++unit)
        amount /= 1024;
    const int decimals = unit == 0 || amount >= 99.95 ? 0 : amount >= 9.995 ? 1 : 2;
    return fmt::format("{:.{}f} {}", amount, decimals, units.at(unit));
}

} // namespace residua
