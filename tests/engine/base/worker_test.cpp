#include "engine/base/worker.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <semaphore>

namespace residua {
namespace {

using namespace std::chrono_literals;

TEST(Worker, APausedTaskTakesOnlyTheStepsItIsGiven) {
    std::atomic<std::int64_t> steps = 0;
    std::counting_semaphore<> stepped(0);
    Worker worker;
    worker.start(
        [&](TaskControl& control) {
            while (steps < 1000) {
                steps += control.awaitTurn(1000 - steps);
                stepped.release();
            }
        },
        true);
    worker.step();
    worker.step();
    stepped.acquire();
    stepped.acquire();
    EXPECT_FALSE(worker.waitUntilIdle(20ms));
    EXPECT_EQ(steps, 2);
    EXPECT_EQ(worker.status().state, Worker::State::paused);
    worker.resume();
    ASSERT_TRUE(worker.waitUntilIdle(60s));
    EXPECT_EQ(steps, 1000);
}

TEST(Worker, ANewTaskCancelsTheOldAndItsFailureIsKept) {
    std::binary_semaphore started(0);
    Worker worker;
    worker.start([&](TaskControl& control) {
        started.release();
        for (;;)
            control.report("endless", -1);
    });
    started.acquire();
    worker.start([](TaskControl&) { throw std::domain_error("second"); });
    ASSERT_TRUE(worker.waitUntilIdle(60s));
    ASSERT_TRUE(worker.status().failure);
    EXPECT_THROW(std::rethrow_exception(worker.status().failure), std::domain_error);
}

TEST(Worker, CancellingIsNoFailure) {
    Worker worker;
    worker.start([](TaskControl& control) { control.awaitTurn(1); }, true);
    worker.cancel();
    ASSERT_TRUE(worker.waitUntilIdle(60s));
    EXPECT_FALSE(worker.status().failure);
}

} // namespace
} // namespace residua
