#pragma once

#include "kernels/exec/device.hpp"

#include <memory>

namespace residua {

/// The hardware and the software that made a result.
struct Machine {
    std::string version; ///< Residua's
    std::string compiler;
    std::string cuda; ///< the runtime's version; empty in a build without it
    std::string system;
    std::string cpu;
    int threads = 0;
    std::string gpu; ///< the one that was used, with its memory; empty for a result of the CPU

    bool operator==(const Machine&) const = default;
};

/// The machine of a run: the saved one, or else this one. Only a run on a GPU wakes the driver.
Machine machineOf(const std::shared_ptr<const Machine>& madeOn, Device device);

} // namespace residua
