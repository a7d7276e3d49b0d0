#include "tests/engine/run/trap.hpp"

namespace residua::test {
namespace {

__global__ void trap() {
    __trap();
}

} // namespace

void trapOnGpu() {
    trap<<<1, 1>>>();
    cudaDeviceSynchronize();
    cudaGetLastError();
}

} // namespace residua::test
