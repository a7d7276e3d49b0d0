#include "app/cli/commands.hpp"
#include "app/cli/flags.hpp"
#include "app/cli/json.hpp"
#include "app/cli/terminal.hpp"
#include "kernels/exec/gpu_choice.hpp"

#include <fmt/format.h>

namespace residua::cli {
namespace {

ExitCode listDevices(bool json) {
    Json list = Json::array({{{"device", "cpu"}, {"name", cpuName()}, {"threads", hostThreads()}}});
    std::vector<std::vector<std::string>> rows{{"cpu", cpuName(), formatCount(hostThreads(), "thread", "threads")}};
    for (int index = 0; const GpuInfo& gpu : gpus()) {
        const std::string device = fmt::format("cuda:{}", index++);
        const std::string capability = fmt::format("{}.{}", gpu.computeCapability / 10, gpu.computeCapability % 10);
        list.push_back({{"device", device},
                        {"name", gpu.name},
                        {"memory_bytes", gpu.memoryBytes},
                        {"compute_capability", capability}});
        rows.push_back({device, gpu.name, formatBytes(gpu.memoryBytes) + ", compute capability " + capability});
    }
    if (json) {
        Json all{{"devices", list}, {"built_with_cuda", RESIDUA_CUDA != 0}};
        if (gpus().empty())
            all["why_no_gpu"] = gpuSurvey().whyNone;
        printJson(all);
        return done;
    }
    printTable(rows, "lll");
    if (gpus().empty())
        fmt::print("{}\n", gpuSurvey().whyNone);
    return done;
}

} // namespace

Command devicesCommand(CommonOptions& options) {
    return {"devices",
            "Lists the CPU and the GPUs",
            false,
            {jsonFlag(options)},
            "Examples:\n  residua devices\n  residua devices --json",
            [&options] { return listDevices(options.json); }};
}

} // namespace residua::cli
