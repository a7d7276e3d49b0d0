#pragma once

#include "kernels/exec/device.hpp"

#include <cuda_runtime_api.h>

namespace residua {

inline void checkCuda(cudaError_t status) {
    if (status != cudaSuccess)
        throw DeviceError(std::string("CUDA failed: ") + cudaGetErrorString(status) + ".");
}

} // namespace residua
