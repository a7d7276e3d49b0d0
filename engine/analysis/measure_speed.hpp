#pragma once

#include "engine/analysis/speed_report.hpp"
#include "engine/model/problem.hpp"
#include "engine/run/run.hpp"
#include "kernels/base/task_control.hpp"

#include <functional>

namespace residua {

/// A GPU's name, or the CPU's with its threads.
std::string hardwareName(Device device);

/// The best of a few solves, each cut short once it is long enough to time. Throws Cancelled.
KernelTiming timeKernel(const Problem& problem, const RunRequest& request, Device device, TaskControl& control);

/// The bytes that a large copy within a device's memory reads and writes in a second. Throws DeviceError or Cancelled.
double copyBandwidth(Device device, TaskControl& control = TaskControl::none());

/// A request for each of the kernels that the request's method offers, or the request alone.
std::vector<RunRequest> withEachKernel(const RunRequest& request);

using PublishSpeeds = std::function<void(const std::vector<DeviceSpeed>&)>;

/// Times each request on the CPU and on every GPU, whatever device it names, and publishes after each. A long solve
/// is cut short. The requests name iterations, not `auto` or `sparse-lu`. Throws Cancelled.
std::vector<DeviceSpeed> measureSpeed(const Problem& problem, std::span<const RunRequest> requests,
                                      const PublishSpeeds& publish = {}, TaskControl& control = TaskControl::none());

/// A built-in problem that overflows a laptop's caches and fits in this machine's free memory, in about 1 GB at most.
std::string benchmarkProblem();

/// Times the main methods, with each of their kernels, on a built-in problem.
std::vector<DeviceSpeed> benchmarkMachine(const std::string& problem, const PublishSpeeds& publish = {},
                                          TaskControl& control = TaskControl::none());

} // namespace residua
