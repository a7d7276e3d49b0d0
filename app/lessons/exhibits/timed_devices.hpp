#pragma once

// The lessons that time this machine show its CPU, and its GPU or else a recorded one.

#include "app/lessons/drawing/bars.hpp"
#include "app/lessons/exhibit.hpp"
#include "engine/lessons/numerics/gpu_recording.hpp"
#include "engine/lessons/numerics/memo.hpp"

namespace residua {

/// The GPU timings that ship with the lessons. Throws InputError if the file is missing or damaged.
const GpuRecording& recordedGpu();

/// A button that increments the setting "run", so that all timings are taken again.
Control timeAgainButton();

/// The hardware behind the timings: the CPU, then the GPU.
std::array<Provenance, 2> provenances();

/// What measure(device) finds on the CPU and then on the GPU, or recorded() if there is none. It is kept until `key`
/// or the setting "run" changes.
template <class Measure, class Recorded>
auto onBothDevices(const std::string& key, const ExhibitSettings& settings, const Measure& measure,
                   const Recorded& recorded) {
    using Both = std::array<decltype(measure(Device::cpu())), 2>;
    static Memo<Both> memo;
    return memo.get(key + " " + settings.text("run"), [&] {
        return Both{measure(Device::cpu()), gpus().empty() ? recorded() : measure(Device::cuda())};
    });
}

} // namespace residua
