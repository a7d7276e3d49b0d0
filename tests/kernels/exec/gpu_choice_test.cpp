#include "kernels/exec/gpu_choice.hpp"

#include "kernels/exec/buffer.hpp"
#include "kernels/solvers/streaming/plans.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/own_process.hpp"

#include <gmock/gmock.h>

namespace residua::test {
namespace {

using testing::HasSubstr;

constexpr std::size_t gibibyte = 1 << 30;

TEST(GpuChoice, TakesTheFastestUsableCardWithRoom) {
    const GpuRating old{false, 32 * gibibyte, 900e9, 14e12, 2}, display{true, 4 * gibibyte, 160e9, 2.5e12, 32},
        gaming{true, 24 * gibibyte, 940e9, 20e12, 64}, computing{true, 16 * gibibyte, 900e9, 10e12, 2};
    const auto best = [](std::size_t bytes, const std::vector<GpuRating>& cards) { return bestGpu(bytes, cards); };
    EXPECT_EQ(best(0, {}), std::nullopt);
    EXPECT_EQ(best(0, {old}), std::nullopt);
    EXPECT_EQ(best(0, {old, display}), Device::cuda(1));
    EXPECT_EQ(best(0, {display, gaming, gaming}), Device::cuda(1));
    EXPECT_EQ(best(gibibyte, {gaming, computing}), Device::cuda(1)) << "double precision holds the first back";
    EXPECT_EQ(best(20 * gibibyte, {computing, gaming}), Device::cuda(1));
    EXPECT_EQ(best(90 * gibibyte, {old, computing, gaming}), Device::cuda(2));
    EXPECT_TRUE(gaming.isSlowInDouble() && display.isSlowInDouble() && !computing.isSlowInDouble());
}

TEST(GpuChoice, TellsAnOldDriverFromNone) {
    const GpuSurvey old = surveyOfDriver(12040, 13000), none = surveyOfDriver(0, 13000);
    EXPECT_THAT(old.whyNone, HasSubstr("too old: it supports CUDA 12.4, and Residua needs CUDA 13"));
    EXPECT_THAT(none.whyNone, HasSubstr("no NVIDIA driver"));
    EXPECT_TRUE(old.blamesDriver && !none.blamesDriver);
}

TEST(GpuChoice, RatesARealCard) {
    REQUIRE_GPU();
    const GpuRating& card = gpuSurvey().ratings.at(bestGpu().value().gpu);
    EXPECT_TRUE(card.bytesPerSecond > 5e10 && card.bytesPerSecond < 5e13) << card.bytesPerSecond;
    EXPECT_TRUE(card.singleFlops > 5e11 && card.singleFlops < 1e15) << card.singleFlops;
    EXPECT_GE(card.singleToDouble, 2);
}

TEST(StreamingBudget, ComesFromTheFreeMemoryAndIsGrantedAgain) {
    IN_OWN_PROCESS(withSimulatedGpu);
    const Device gpu = Device::cuda();
    const std::size_t first = streaming::budgetOn(gpu, {});
    EXPECT_EQ(first, gibibyte / 4 * 3);
    EXPECT_EQ(streaming::budgetOn(gpu, 1000), 1000);
    EXPECT_EQ(streaming::budgetOn(gpu, 2 * gibibyte), first);

    Executor other(gpu);
    const Buffer<char> window(other, gibibyte / 8);
    EXPECT_LT(streaming::budgetOn(gpu, {}), first);
    EXPECT_EQ(streaming::budgetOn(gpu, first), first);
    const Buffer<char> game(other, gibibyte / 2);
    EXPECT_LT(streaming::budgetOn(gpu, first), other.availableBytes());
}

} // namespace
} // namespace residua::test
