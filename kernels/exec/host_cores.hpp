#pragma once

#include <pthread.h>

#include <chrono>
#include <span>
#include <string>

namespace residua {

/// The cores that the process may be scheduled on.
int hostCores();

/// Lets these threads run on any of the process's cores but one, if there is another.
void keepOffCore(std::span<const pthread_t> threads, int core);

void moveToCore(pthread_t thread, int core);
/// How long a thread has had a core.
std::chrono::nanoseconds timeOnCore(pthread_t thread);

/// As many of `cores` as the CPU quotas of the control groups below `root` can keep running, and at least one. More
/// threads would spend the quota early in each period, and then all be stopped.
int coresWithinQuota(int cores, const std::string& root);

} // namespace residua
