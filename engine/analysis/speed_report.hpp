#pragma once

#include "kernels/exec/device.hpp"

#include <cstdint>

namespace residua {

/// The timing of one method with one kernel on one device, with no snapshots taken.
struct KernelTiming {
    std::string method; ///< such as "cg+amg"
    std::string kernel; ///< from the method's list; empty for its default
    std::int64_t iterations = 0;
    double setupSeconds = 0, solveSeconds = 0;
    double bytes = 0;    ///< that an iteration must move in the device's memory; 0 if unknown
    std::string failure; ///< why it has no times, or empty

    double secondsEach() const { return solveSeconds / static_cast<double>(iterations); }
    double bytesPerSecond() const { return bytes / secondsEach(); }
};

struct DeviceSpeed {
    Device device;
    std::string name;              ///< the hardware's, with the CPU's threads
    double copyBytesPerSecond = 0; ///< read and written
    std::string problem;           ///< the name of what was solved
    std::vector<KernelTiming> timings;
};

/// A study's timings. In both lists the CPU comes first, and every device has the same methods in the same order.
struct SpeedReport {
    std::vector<DeviceSpeed> race;      ///< the study's methods on its problem
    std::vector<DeviceSpeed> benchmark; ///< a fixed choice of methods on a built-in problem
};

} // namespace residua
