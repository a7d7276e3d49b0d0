#pragma once

#include "kernels/exec/device.hpp"

#include <gtest/gtest.h>

namespace residua::test {

#define REQUIRE_GPU()                                                                                                  \
    if (::residua::gpus().empty())                                                                                     \
    GTEST_SKIP() << "no GPU"

/// A suite whose tests run once on the CPU and once on the GPU, where they are skipped if there is none.
class OnEachDevice : public testing::TestWithParam<Device> {
protected:
    void SetUp() override {
        if (GetParam().isGpu() && gpus().empty())
            GTEST_SKIP() << "no GPU";
    }
};

#define RUN_ON_EACH_DEVICE(Suite)                                                                                      \
    INSTANTIATE_TEST_SUITE_P(On, Suite, testing::Values(::residua::Device::cpu(), ::residua::Device::cuda()),          \
                             [](const auto& device) { return device.param.name(); })

} // namespace residua::test
