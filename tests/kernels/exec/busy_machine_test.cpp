#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/giving_way.hpp"
#include "kernels/exec/host_cores.hpp"
#include "kernels/exec/loops_host.hpp"
#include "tests/support/files.hpp"
#include "tests/support/own_process.hpp"

#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

namespace residua::test {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t muchWork = 100'000'000;

/// Calls `work` on the helper of a loop of two threads, while this thread waits for that to begin.
void onHelper(const std::function<void()>& work) {
    const auto owner = std::this_thread::get_id();
    for (std::atomic<bool> begun = false; !begun;)
        host::forChunks(2, muchWork, [&](std::int64_t) {
            if (std::this_thread::get_id() == owner)
                std::this_thread::sleep_for(1ms);
            else if (!begun.exchange(true))
                work();
        });
}

std::atomic<bool> frozen = false;

TEST(HostThreads, ALoopDoesNotWaitForAHelperThatHasNoCore) {
    IN_OWN_PROCESS("OMP_NUM_THREADS=2");
    setHostThreads(2);
    pthread_t helper{};
    onHelper([&] { helper = pthread_self(); });
    std::this_thread::sleep_for(50ms);
    std::signal(SIGUSR1, [](int) {
        for (frozen = true;;)
            pause();
    });
    pthread_kill(helper, SIGUSR1);
    while (!frozen)
        std::this_thread::yield();

    alarm(60);
    std::int64_t sum = 0;
    for (const std::int64_t work : {std::int64_t{100'000}, muchWork})
        host::forChunks(100, work, [&](std::int64_t chunk) { sum += chunk; });
    EXPECT_EQ(sum, 2 * 4950);
}

TEST(HostThreads, ServeSeveralOwnersAndLoopsWithinLoops) {
    setHostThreads(3);
    std::atomic<std::int64_t> sum = 0;
    const auto own = [&] {
        for (int round = 0; round < 2000; ++round)
            host::forChunks(7, round % 2 == 0 ? 100'000 : muchWork, [&](std::int64_t) {
                host::forChunks(5, muchWork, [&](std::int64_t chunk) { sum += chunk; });
            });
    };
    std::thread other(own);
    own();
    other.join();
    EXPECT_EQ(sum, 2 * 2000 * 7 * 10);
    setHostThreads(0);
}

TEST(HostThreads, RestForLongerEachTimeThatTheyLoseTheirCore) {
    host::GivingWay manners;
    for (int look = 0; look < 1000; ++look)
        ASSERT_EQ(manners.restAfter(500us, 50us), 0s) << "the system's chores are no rival";
    for (const auto rest : {4ms, 16ms, 64ms, 256ms, 256ms})
        EXPECT_EQ(manners.restAfter(6ms, 3ms), rest);
    EXPECT_EQ(manners.restAfter(1s, 0s), 0s);
    EXPECT_EQ(manners.restAfter(6ms, 3ms), 4ms) << "after a quiet time they start anew";
}

TEST(HostThreads, KeepWithinEveryCpuQuota) {
    const ScratchFolder root;
    const auto write = [&](const std::string& name, const std::string& content) {
        std::filesystem::create_directories(std::filesystem::path(root.path(name)).parent_path());
        root.write(name, content);
    };
    const auto cores = [&] { return coresWithinQuota(16, root.path("")); };
    EXPECT_EQ(cores(), 16);
    write("proc/self/cgroup", "3:cpuset:/other\n2:cpu,cpuacct:/docker/abc\n0::/user/job\n");
    write("sys/fs/cgroup/user/job/cpu.max", "max 100000\n");
    write("sys/fs/cgroup/cpu.max", "6400000 100000\n");
    write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "50000\n");
    write("sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "50000\n");
    write("sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "50000\n");
    EXPECT_EQ(cores(), 16);
    write("sys/fs/cgroup/user/cpu.max", "450000 100000\n");
    EXPECT_EQ(cores(), 4) << "a parent's quota counts";
    write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "100000\n");
    EXPECT_EQ(cores(), 2) << "version 1, as a container sees it";
    write("sys/fs/cgroup/user/job/cpu.max", "20000 100000\n");
    EXPECT_EQ(cores(), 1);
}

/// Cancels at the first report after the one with which a scope begins.
struct Impatient : TaskControl {
    void report(std::string_view /*stage*/, double /*fraction*/) override {
        EXPECT_EQ(std::this_thread::get_id(), owner);
        if (++reports > 1)
            throw Cancelled();
    }
    std::thread::id owner = std::this_thread::get_id();
    int reports = 0;
};

TEST(CancelScope, CutsALoopShortOnlyWhileItLives) {
    for (const int threads : {1, 3}) {
        setHostThreads(threads);
        std::atomic<int> done = 0;
        const auto slowly = [&](std::int64_t) {
            std::this_thread::sleep_for(1ms);
            ++done;
        };
        Impatient control;
        {
            const CancelScope scope(control, "Setting up");
            EXPECT_THROW(host::forChunks(30'000, muchWork, slowly), Cancelled);
        }
        EXPECT_LT(done.exchange(0), 10'000);
        host::forChunks(100, muchWork, slowly);
        EXPECT_EQ(done, 100);
    }
    setHostThreads(0);
}

TEST(CancelScope, ReachesALongChunkOnAHelper) {
    setHostThreads(2);
    Impatient control;
    CancelScope scope(control, "Setting up");
    const auto untilCancelled = [&] {
        for (;;) {
            std::this_thread::sleep_for(1ms);
            scope.check();
        }
    };
    EXPECT_THROW(onHelper(untilCancelled), Cancelled);
    setHostThreads(0);
}

} // namespace
} // namespace residua::test
