#include "engine/model/machine.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>

namespace residua {

Machine machineOf(const std::shared_ptr<const Machine>& madeOn, Device device) {
    if (madeOn)
        return *madeOn;
    utsname system{};
    uname(&system);
    Machine machine{.version = RESIDUA_VERSION,
                    .compiler = RESIDUA_COMPILER,
                    .cuda = RESIDUA_CUDA_VERSION,
                    .system = fmt::format("{} {} {}", +system.sysname, +system.release, +system.machine),
                    .cpu = cpuName(),
                    .threads = hostThreads()};
    if (device.isGpu() && device.gpu < std::ssize(gpus()))
        machine.gpu = fmt::format("{}, {}", gpus()[device.gpu].name, formatBytes(gpus()[device.gpu].memoryBytes));
    return machine;
}

} // namespace residua
