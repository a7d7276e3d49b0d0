#include "engine/io/load.hpp"
#include "engine/problem/make_problem.hpp"
#include "engine/run/race.hpp"
#include "engine/run/rerun.hpp"
#include "kernels/exec/buffer.hpp"
#include "tests/support/own_process.hpp"

#include <gtest/gtest.h>

namespace residua {
namespace {

TEST(StreamedRun, ReplaysWithItsOwnBudgetWhenTheFreeMemoryHasChanged) {
    IN_OWN_PROCESS("RESIDUA_SIMULATED_GPU='16000000 1000000000000'");
    const auto problem = makeProblem(loadInput("dense:1000"));
    Executor other(Device::cuda());
    const auto leave = [&](std::size_t bytes) { return Buffer<char>(other, other.availableBytes() - bytes); };
    Buffer<char> taken = leave(4'000'000);
    const RunRequest request{.method = "jacobi", .device = Device::cuda()};
    const auto run = race(*problem, {&request, 1}).at(0);
    ASSERT_TRUE(run->streaming);
    EXPECT_EQ(run->streaming->budget, 3'000'000);

    for (const std::size_t free : {16'000'000, 5'000'000, 3'500'000}) {
        taken = {};
        taken = leave(free);
        Rerun rerun(*problem);
        EXPECT_EQ(rerun.frameAt(*run, run->iterations, TaskControl::none()).solution, run->frames.back()->solution);
        EXPECT_EQ(rerun.record().streaming.value().residentShare, run->streaming->residentShare) << free;
    }
    const Buffer<char> more = leave(2'000'000);
    EXPECT_THROW(Rerun(*problem).advanceTo(*run, 1, TaskControl::none()), Unrepeatable);
}

} // namespace
} // namespace residua
