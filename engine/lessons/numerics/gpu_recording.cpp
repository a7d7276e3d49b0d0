#include "engine/lessons/numerics/gpu_recording.hpp"

#include "engine/analysis/measure_speed.hpp"
#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <iomanip>

namespace residua {
namespace {

constexpr double microsecond = 1e-6;

constexpr std::string_view heading =
    R"(# What the lessons on memory and on streaming show of a GPU on a machine that has none.
# To record it again: build/bin/lesson_benchmark > resources/lessons/recorded/gpu.txt
#
# machine  GPU, CPU, bytes a second of a copy within the GPU
# kernel   method, kernel, side of the grid, iterations, seconds, bytes an iteration
# pass     scheme, budget in percent, sweeps, resident share, CPU's share, peak bytes, residual
# span     of the pass above: 0 upload, 1 compute or 2 download; queue, block, bytes, begin and end in microseconds
)";

void readKernel(std::istream& words, GpuRecording& recording) {
    KernelTiming timing;
    Index side = 0;
    words >> timing.method >> std::quoted(timing.kernel) >> side >> timing.iterations >> timing.solveSeconds >>
        timing.bytes;
    recording.kernels[{timing.method == "rb-sor" ? KernelFamily::sor : KernelFamily::qmrcgstab, side}].push_back(
        timing);
}

StreamedPass* readPass(std::istream& words, GpuRecording& recording) {
    StreamedPass pass;
    std::string scheme;
    words >> scheme >> pass.budgetPercent >> pass.sweeps >> pass.residentShare >> pass.hostShare >> pass.peakBytes >>
        pass.residual;
    const auto* const named = std::ranges::find(schemeNames, scheme);
    if (named == schemeNames.end()) {
        words.setstate(std::ios::failbit);
        return nullptr;
    }
    return &recording.passes[static_cast<Scheme>(named - schemeNames.begin())].emplace_back(pass);
}

streaming::Span readSpan(std::istream& words) {
    streaming::Span span;
    int activity = 0, track = 0;
    words >> activity >> track >> span.block >> span.bytes >> span.begin >> span.end;
    span.activity = static_cast<streaming::Activity>(activity);
    span.track = static_cast<streaming::Track>(track);
    span.begin *= microsecond;
    span.end *= microsecond;
    return span;
}

} // namespace

GpuRecording recordGpu(Device gpu, TaskControl& control) {
    const double copy = copyBandwidth(gpu, control);
    GpuRecording recording{hardwareName(gpu), hardwareName(Device::cpu()), copy, {}, {}};
    for (const KernelFamily family : {KernelFamily::sor, KernelFamily::qmrcgstab})
        for (const Index side : timedSides)
            recording.kernels[{family, side}] = timeKernels(family, side, gpu, control);
    for (const Scheme scheme : {Scheme::blocks, Scheme::blocksWithCpu, Scheme::wavefront})
        recording.passes[scheme] = timePasses(scheme, gpu, control);
    return recording;
}

std::string textOf(const GpuRecording& recording) {
    std::string text = fmt::format("{}machine {:?} {:?} {:.4g}\n", heading, recording.gpu, recording.host,
                                   recording.copyBytesPerSecond);
    for (const auto& [key, timings] : recording.kernels)
        for (const KernelTiming& timing : timings)
            text += fmt::format("kernel {} {:?} {} {} {:.4g} {:.0f}\n", timing.method, timing.kernel, key.second,
                                timing.iterations, timing.solveSeconds, timing.bytes);
    for (const auto& [scheme, passes] : recording.passes)
        for (const StreamedPass& pass : passes) {
            text += fmt::format("pass {} {} {} {} {} {} {}\n", schemeNames.at(static_cast<std::size_t>(scheme)),
                                pass.budgetPercent, pass.sweeps, pass.residentShare, pass.hostShare, pass.peakBytes,
                                pass.residual);
            for (const streaming::Span& span : pass.spans)
                text += fmt::format("span {} {} {} {} {:.1f} {:.1f}\n", static_cast<int>(span.activity),
                                    static_cast<int>(span.track), span.block, span.bytes, span.begin / microsecond,
                                    span.end / microsecond);
        }
    return text;
}

GpuRecording readGpuRecording(const std::string& path) {
    GpuRecording recording;
    StreamedPass* pass = nullptr;
    std::ifstream words(path);
    words.imbue(std::locale::classic());
    for (std::string kind, comment; words >> kind;) {
        if (kind.starts_with('#'))
            std::getline(words, comment);
        else if (kind == "machine")
            words >> std::quoted(recording.gpu) >> std::quoted(recording.host) >> recording.copyBytesPerSecond;
        else if (kind == "kernel")
            readKernel(words, recording);
        else if (kind == "pass")
            pass = readPass(words, recording);
        else if (kind == "span" && pass != nullptr)
            pass->spans.push_back(readSpan(words));
        else
            words.setstate(std::ios::failbit);
        if (words.fail())
            throw InputError(path, "the recording is damaged at " + excerpt(kind));
    }
    if (recording.gpu.empty())
        throw InputError(path, "there is no recording of a GPU here");
    for (const auto& [scheme, passes] : recording.passes)
        if (std::ranges::any_of(passes, [](const StreamedPass& read) { return read.spans.empty(); }))
            throw InputError(path, "the recording has a pass with no spans");
    return recording;
}

} // namespace residua
