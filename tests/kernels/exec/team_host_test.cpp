#include "kernels/exec/loops_host.hpp"

#include <gtest/gtest.h>

namespace residua::test {
namespace {

// Each round adds the whole sum to every element, so that the sum grows (chunks + 1)-fold only if no thread runs ahead.
TEST(HostTeam, WaitsBetweenStagesAndStopsInMidRoundAtTheGate) {
    for (const int threads : {1, 2, 3, 16})
        for (const std::int64_t chunks : {1, 2, 17})
            for (const int times : {0, 3, 100}) {
                constexpr int lastSum = 6;
                setHostThreads(threads);
                std::vector<std::int64_t> values(chunks, 1);
                std::int64_t sum = 0;
                int sums = 0, gate = 0;
                const auto read = [&](std::int64_t chunk) { return values[chunks - 1 - chunk]; };
                const auto keep = [&](std::int64_t total) {
                    sum = total;
                    gate = ++sums == lastSum ? 1 : 0;
                };
                const auto add = [&](std::int64_t chunk) { values[chunk] += sum; };
                const host::Stage stages[] = {host::stageOf(host::Chunks{chunks, 1, read}, keep),
                                              host::stageOf(host::Chunks{chunks, 1, add}, NoFinish{})};
                host::repeatAsTeam(stages, times, &gate);

                std::int64_t each = 1;
                for (int round = 0; round < std::min(times, lastSum - 1); ++round)
                    each *= chunks + 1;
                EXPECT_EQ(values, std::vector(chunks, each)) << threads << " threads, " << times << " times";
                EXPECT_EQ(sums, std::min(times, lastSum));
            }
    setHostThreads(0);
}

} // namespace
} // namespace residua::test
