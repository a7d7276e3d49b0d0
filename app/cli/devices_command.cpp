#include "app/cli/commands.hpp"
#include "app/cli/flags.hpp"
#include "app/cli/json.hpp"
#include "app/cli/petsc_backend.hpp"
#include "app/cli/terminal.hpp"
#include "engine/base/text.hpp"
#include "engine/petsc/installation.hpp"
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
    const std::string petsc = validUtf8(petsc::findPetsc().string());
    if (!petsc.empty())
        rows.push_back({"petsc", petsc, "for solve --backend petsc"});
    if (json) {
        Json all{
            {"devices", list}, {"built_with_cuda", RESIDUA_CUDA != 0}, {"petsc", petsc.empty() ? Json() : Json(petsc)}};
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
    const auto installs = std::make_shared<bool>();
    return {"devices",
            "Lists the CPU, the GPUs and PETSc",
            false,
            {jsonFlag(options),
             {"--install-petsc", "", "Installs PETSc and Open MPI from conda-forge, into Residua's cache",
              [installs](const std::string&) { *installs = true; }}},
            "Examples:\n  residua devices\n  residua devices --json",
            [&options, installs] { return *installs ? installPetsc() : listDevices(options.json); }};
}

} // namespace residua::cli
