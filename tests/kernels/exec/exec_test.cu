#include "kernels/exec/loops.cuh"
#include "kernels/exec/scan.hpp"
#include "tests/support/devices.hpp"

#include <numeric>

namespace residua {
namespace {

struct IndexAndNoise {
    RESIDUA_HD Sums<2> operator()(Index i) const { return {{static_cast<double>(i), hashToUnit(i) - 0.5}}; }
};

using Exec = test::OnEachDevice;
RUN_ON_EACH_DEVICE(Exec);

TEST_P(Exec, SumsMatchGaussForAnyLength) {
    Executor exec(GetParam());
    for (const Index n : {0, 1, 7, 255, 257, 1025, 3'000'001})
        EXPECT_EQ(sumOf(exec, n, IndexAndNoise{})[0], 0.5 * n * (n - 1)) << n;
}

TEST_P(Exec, SumsDoNotDependOnThreads) {
    Executor exec(GetParam());
    setHostThreads(1);
    const double alone = sumOf(exec, 500'000, IndexAndNoise{})[1];
    setHostThreads(5);
    EXPECT_EQ(sumOf(exec, 500'000, IndexAndNoise{})[1], alone);
    setHostThreads(0);
}

TEST_P(Exec, ASetGateStopsRecordedLoops) {
    Executor exec(GetParam());
    auto flag = Buffer<int>::zeros(exec, 1);
    auto values = Buffer<int>::zeros(exec, 100);
    const Executor::Gate gate(exec, flag.data());
    const Replay replay = exec.backend().record([&] { fill(exec, values, 7); });
    flag.write(1);
    replay();
    EXPECT_EQ(values.read(99), 0);
    flag.write(0);
    replay();
    EXPECT_EQ(values.read(99), 7);
}

TEST_P(Exec, ScanMatchesTheStandardLibrary) {
    Executor exec(GetParam());
    for (const Index n : {1, 32, 33, 1024, 100'003}) {
        std::vector<Index> counts(n), starts(n);
        for (Index i = 0; i < n; ++i)
            counts[i] = static_cast<Index>(hash64(i) % 9);
        std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
        Buffer<Index> buffer(exec, counts);
        EXPECT_EQ(countsToStarts(exec, buffer), starts.back());
        EXPECT_EQ(buffer.download(), starts);
    }
}

TEST_P(Exec, ARefusedAllocationLeavesTheDeviceUsable) {
    Executor limited(GetParam(), 1000), unlimited(GetParam());
    EXPECT_THROW(Buffer<char>(limited, 1001), OutOfMemory);
    EXPECT_EQ(Buffer<char>::zeros(limited, 1000).read(999), 0);
    EXPECT_THROW(Buffer<char>(unlimited, std::size_t{1} << 42), OutOfMemory);
    EXPECT_EQ(sumOf(unlimited, 3, IndexAndNoise{})[0], 3);
}

TEST(Devices, AMissingGpuIsAnError) {
    EXPECT_THROW(Executor(Device::cuda(99)), DeviceError);
}

} // namespace
} // namespace residua
