#include "app/lessons/exhibits/timed_devices.hpp"

#include "app/ui/wording.hpp"
#include "engine/analysis/measure_speed.hpp"
#include "engine/lessons/lesson_file.hpp"

namespace residua {

const GpuRecording& recordedGpu() {
    static const GpuRecording recording = readGpuRecording(lessonsFolder() + "/recorded/gpu.txt");
    return recording;
}

Control timeAgainButton() {
    return {"again", "Time again", "Measure this machine once more",
            Control::Button{[](ExhibitSettings& settings) { settings.set("run", settings.number("run") + 1); }}};
}

std::array<Provenance, 2> provenances() {
    const bool recorded = gpus().empty();
    return {{{"CPU", "This machine: " + toQt(hardwareName(Device::cpu()))},
             {"GPU", recorded ? toQt(recordedGpu().gpu) : "This machine: " + toQt(hardwareName(Device::cuda())),
              recorded}}};
}

} // namespace residua
