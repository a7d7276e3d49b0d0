#include "kernels/exec/host_cores.hpp"

#include "kernels/exec/control_groups.hpp"

#include <omp.h>

#include <algorithm>
#include <fstream>

namespace residua {

int hostCores() {
    return omp_get_num_procs();
}

void keepOffCore(std::span<const pthread_t> threads, int core) {
    cpu_set_t cores;
    if (core < 0 || sched_getaffinity(0, sizeof cores, &cores) != 0)
        return;
    // With OMP_PROC_BIND set, OpenMP has confined this thread to the first of its places.
    for (int place = 0; place < omp_get_num_places(); ++place) {
        std::vector<int> ofPlace(omp_get_place_num_procs(place));
        omp_get_place_proc_ids(place, ofPlace.data());
        for (const int other : ofPlace)
            CPU_SET(other, &cores);
    }
    CPU_CLR(core, &cores);
    if (CPU_COUNT(&cores) > 0)
        for (const pthread_t thread : threads)
            pthread_setaffinity_np(thread, sizeof cores, &cores);
}

void moveToCore(pthread_t thread, int core) {
    cpu_set_t only{};
    CPU_SET(core, &only);
    pthread_setaffinity_np(thread, sizeof only, &only);
}

std::chrono::nanoseconds timeOnCore(pthread_t thread) {
    timespec time{};
    if (clockid_t clock = 0; pthread_getcpuclockid(thread, &clock) == 0)
        clock_gettime(clock, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

int coresWithinQuota(int cores, const std::string& root) {
    for (const auto& [folder, version] : controlGroups(root, "cpu")) {
        // No limit is "max" in version 2, and -1 in version 1.
        std::int64_t quota = 0, period = 0;
        if (version == 2) {
            std::ifstream(folder / "cpu.max") >> quota >> period;
        } else {
            std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
            std::ifstream(folder / "cpu.cfs_period_us") >> period;
        }
        if (quota > 0 && period > 0)
            cores = static_cast<int>(std::clamp<std::int64_t>(quota / period, 1, cores));
    }
    return cores;
}

} // namespace residua
