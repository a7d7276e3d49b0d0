#include "engine/analysis/measure_speed.hpp"

#include "engine/base/subtask_control.hpp"
#include "engine/base/text.hpp"
#include "engine/io/load.hpp"
#include "engine/problem/make_problem.hpp"
#include "engine/run/rerun.hpp"
#include "kernels/base/stopwatch.hpp"
#include "kernels/exec/buffer.hpp"
#include "kernels/exec/gpu_choice.hpp"
#include "kernels/exec/loops_host.hpp"
#include "kernels/solvers/solver.hpp"

#include <fmt/ranges.h>

#include <cstring>

namespace residua {
namespace {

/// The backend's copy on the CPU uses one core, which cannot fill the bus.
void copyWithAllThreads(char* to, const char* from, std::size_t bytes) {
    const auto count = static_cast<std::int64_t>(bytes);
    host::inRuns(count, divideUp(count, hostThreads()), count,
                 [=](std::int64_t begin, std::int64_t end) { std::memcpy(to + begin, from + begin, end - begin); });
}

/// One solve, which stops early once it has gone on long enough to time.
KernelTiming timeOnce(const Problem& problem, const RunRequest& request, Device device, TaskControl& control) {
    constexpr double longEnough = 0.4, batchSeconds = 0.02;
    Attempt attempt{request.solver, request.settings};
    attempt.settings.traceTrueResidual = false;
    const std::unique_ptr<SolveSession> solver = makeSolver(problem, attempt, device, control);
    const SolveRecord& record = solver->record();
    // Short batches would hide what a method gains by doing many iterations at once.
    for (std::int64_t batch = 2; !solver->ended() && record.solveSeconds < longEnough;) {
        control.awaitTurn(1);
        const double before = record.solveSeconds;
        solver->advance(batch);
        const double taken = record.solveSeconds - before;
        batch *= taken < batchSeconds / 8                                           ? 8
                 : taken < batchSeconds || (batch < 16 && taken < 5 * batchSeconds) ? 2
                                                                                    : 1;
    }
    return {.iterations = record.iterations,
            .setupSeconds = record.setupSeconds,
            .solveSeconds = record.solveSeconds,
            .bytes = record.streaming ? 0 : record.cost.bytes, // the bus is the limit of a streamed run
            .failure = record.iterations == 0 ? outcomeOf(record.outcome, attempt.solver).reason : ""};
}

std::vector<DeviceSpeed> everyDevice(const Problem& problem) {
    std::vector<DeviceSpeed> devices;
    for (Device device = Device::cpu(); device.gpu < std::ssize(gpus()); ++device.gpu)
        if (!device.isGpu() || gpuSurvey().ratings[device.gpu].usable)
            devices.push_back({.device = device, .name = hardwareName(device), .problem = problem.input->name});
    return devices;
}

} // namespace

// Whatever else the machine does can only add time, and a GPU's first loads its kernels.
KernelTiming timeKernel(const Problem& problem, const RunRequest& request, Device device, TaskControl& control) {
    constexpr int mostRepeats = 7;
    constexpr double enoughSeconds = 0.3;
    KernelTiming best;
    try {
        double spent = 0;
        for (int repeat = 0; repeat < mostRepeats && (spent < enoughSeconds || (device.isGpu() && repeat < 2));
             ++repeat) {
            KernelTiming timing = timeOnce(problem, request, device, control);
            spent += timing.setupSeconds + timing.solveSeconds;
            const double setupSeconds = std::min(timing.setupSeconds, repeat > 0 ? best.setupSeconds : spent);
            if (repeat == 0 || timing.secondsEach() < best.secondsEach())
                best = std::move(timing);
            best.setupSeconds = setupSeconds;
        }
    } catch (const std::bad_alloc&) {
        best = {.failure = "There is not enough memory."};
    } catch (const Unsuitable& refusal) {
        best = {.failure = sentenceOf(refusal.why)};
    } catch (const std::runtime_error& refusal) {
        best = {.failure = refusal.what()};
    } catch (const std::length_error& limit) {
        best = {.failure = limit.what()};
    }
    best.method = request.solver.name();
    if (request.solver.type().parameter(kernelParameter) != nullptr)
        best.kernel = fmt::to_string(fmt::join(request.solver.values(kernelParameter), ", "));
    return best;
}

std::string hardwareName(Device device) {
    return device.isGpu() ? gpus().at(device.gpu).name : cpuName() + ", " + counted(hostThreads(), "thread");
}

double copyBandwidth(Device device, TaskControl& control) {
    constexpr int repeats = 8;
    Executor exec(device);
    const std::size_t bytes = std::min(std::size_t{512} << 20, exec.availableBytes() / 8);
    Buffer<char> from(exec, bytes), to(exec, bytes);
    double least = std::numeric_limits<double>::infinity();
    for (int repeat = 0; repeat < repeats; ++repeat) {
        control.awaitTurn(1);
        from.swap(to); // so that both have been written, and so have pages of their own, by the second copy
        const Stopwatch watch;
        device.isGpu() ? to.copyFrom(from.data()) : copyWithAllThreads(to.data(), from.data(), bytes);
        exec.synchronise();
        least = repeat >= 2 ? std::min(least, watch.seconds()) : least;
    }
    return 2 * static_cast<double>(bytes) / least;
}

std::vector<RunRequest> withEachKernel(const RunRequest& request) {
    const SolverParameter* kernels = request.solver.type().parameter(kernelParameter);
    if (kernels == nullptr)
        return {request};
    std::vector<RunRequest> requests;
    if (kernels->kind == SolverParameter::anyOf)
        requests.emplace_back(request).solver.set(kernelParameter, SolverSpec::Values());
    for (const ParameterChoice& kernel : kernels->choices)
        requests.emplace_back(request).solver.set(kernelParameter, {std::string(kernel.name)});
    return requests;
}

std::vector<DeviceSpeed> measureSpeed(const Problem& problem, std::span<const RunRequest> requests,
                                      const PublishSpeeds& publish, TaskControl& control) {
    control.report("Measuring a copy", 0);
    std::vector<DeviceSpeed> devices = everyDevice(problem);
    for (DeviceSpeed& device : devices)
        device.copyBytesPerSecond = copyBandwidth(device.device, control);
    for (std::size_t done = 0; const RunRequest& request : requests) {
        SubtaskControl part(control, "Timing " + request.solver.title(), done++, requests.size());
        for (DeviceSpeed& device : devices)
            device.timings.push_back(timeKernel(problem, request, device.device, part));
        if (publish)
            publish(devices);
    }
    return devices;
}

std::string benchmarkProblem() {
    return freeHostBytes() >= std::size_t{3} << 30 ? "poisson3d:128" : "poisson3d:80";
}

std::vector<DeviceSpeed> benchmarkMachine(const std::string& problem, const PublishSpeeds& publish,
                                          TaskControl& control) {
    std::vector<RunRequest> requests;
    for (const std::string method : {"jacobi", "rb-sor", "gabp", "cg", "cg+amg", "bicgstab", "qmrcgstab", "gmres"}) {
        const RunRequest request{.solver = method};
        // BiCGSTAB's kernels are QMRCGSTAB's.
        std::ranges::copy(method == "bicgstab" ? std::vector{request} : withEachKernel(request),
                          std::back_inserter(requests));
    }
    SubtaskControl making(control, "Making " + problem, 0, requests.size());
    return measureSpeed(*makeProblem(loadInput(problem, {}, making), {}, making), requests, publish, control);
}

} // namespace residua
