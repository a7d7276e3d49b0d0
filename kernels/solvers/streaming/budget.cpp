#include "kernels/solvers/streaming/budget.hpp"

#include "kernels/exec/executor.hpp"

#include <algorithm>

namespace residua::streaming {

std::size_t budgetOn(Device device, std::optional<std::size_t> wanted) {
    // A desktop's other programs take and return some hundred megabytes as windows open and close.
    constexpr std::size_t mostForDriver = std::size_t{128} << 20, mostForOthers = std::size_t{384} << 20;
    const std::size_t free = Executor(device, 0).backend().freeBytes();
    const std::size_t most = free - std::min(free / 16, mostForDriver);
    return wanted && *wanted <= most ? *wanted : most - std::min(free / 16 * 3, mostForOthers);
}

} // namespace residua::streaming
