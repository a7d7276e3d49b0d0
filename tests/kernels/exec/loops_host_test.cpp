#include "kernels/exec/loops_host.hpp"

#include <gtest/gtest.h>

#include <atomic>

namespace residua::test {
namespace {

TEST(HostLoops, VisitEachChunkOnceHoweverTheyAreSharedOut) {
    for (const int threads : {1, 2, 3, 16})
        for (const std::int64_t chunks : {0, 1, 2, 15, 17, 1000, 4099})
            for (const std::int64_t work : {1, 100'000, 100'000'000}) {
                setHostThreads(threads);
                std::vector<std::atomic<int>> visits(chunks);
                host::forChunks(chunks, work, [&](std::int64_t chunk) { ++visits.at(chunk); });
                EXPECT_EQ(std::ranges::count(visits, 1, [](const auto& count) { return count.load(); }), chunks)
                    << threads << " threads, work " << work;
            }
    setHostThreads(0);
}

TEST(HostLoops, ThrowWhatASerialLoopWould) {
    setHostThreads(3);
    for (const std::int64_t work : {1, 100'000, 100'000'000}) {
        try {
            host::forChunks(1000, work, [](std::int64_t chunk) {
                if (chunk % 334 == 300)
                    throw std::out_of_range(std::to_string(chunk));
            });
            ADD_FAILURE() << "nothing was thrown for work " << work;
        } catch (const std::out_of_range& error) {
            EXPECT_STREQ(error.what(), "300") << work;
        }
    }
    setHostThreads(0);
}

} // namespace
} // namespace residua::test
