#include "kernels/exec/team_host.hpp"

#include <omp.h>

#include <atomic>
#include <thread>

namespace residua::host {
namespace {

/// As std::barrier, which goes to sleep too soon: waking a thread takes longer than a stage.
class Meeting {
public:
    /// Waits for all threads. The one that comes last calls `last` first.
    template <class Last>
    void attend(int threads, const Last& last) {
        const unsigned round = round_.load(std::memory_order_relaxed);
        if (arrived_.fetch_add(1, std::memory_order_acq_rel) == threads - 1) {
            arrived_.store(0, std::memory_order_relaxed);
            last();
            round_.store(round + 1, std::memory_order_release);
            return;
        }
        // A long wait may be for a thread that has no core.
        constexpr std::int64_t patientLooks = 20'000;
        for (std::int64_t looks = 0; round_.load(std::memory_order_acquire) == round; ++looks)
            if (looks > patientLooks)
                std::this_thread::yield();
    }

private:
    alignas(128) std::atomic<int> arrived_ = 0;
    alignas(128) std::atomic<unsigned> round_ = 0;
};

} // namespace

void repeatAsTeam(std::span<const Stage> stages, int times, const int* gate) {
    Meeting meeting;
    const auto gateClosed = [gate] { return gate != nullptr && *gate != 0; };
    // The threads read a copy, so that they leave the gate's cache line to the one that writes it.
    bool halted = gateClosed();
#pragma omp parallel num_threads(hostThreads()) firstprivate(stages, times)
    {
        const int threads = omp_get_num_threads(), own = omp_get_thread_num();
        for (std::size_t turn = 0; turn < times * stages.size() && !halted; ++turn) {
            const Stage& stage = stages[turn % stages.size()];
            for (std::int64_t chunk = stage.chunks * own / threads; chunk < stage.chunks * (own + 1) / threads; ++chunk)
                stage.run(chunk);
            meeting.attend(threads, [&] {
                stage.finish();
                if (gateClosed())
                    halted = true;
            });
        }
    }
}

} // namespace residua::host
