#include "engine/base/input_error.hpp"
#include "engine/io/load.hpp"
#include "engine/problem/make_problem.hpp"
#include "engine/run/race.hpp"
#include "tests/support/devices.hpp"

namespace residua {
namespace {

/// Allows single steps, and cancels after the last.
class SomeSteps : public TaskControl {
public:
    explicit SomeSteps(int steps) : left_(steps) {}
    std::int64_t awaitTurn(std::int64_t /*wanted*/) override {
        if (left_-- == 0)
            throw Cancelled();
        return 1;
    }

private:
    int left_;
};

std::vector<RunRequest> requestsFor(std::initializer_list<const char*> methods, std::optional<Device> device) {
    std::vector<RunRequest> requests;
    for (const char* method : methods)
        requests.push_back({.method = method, .device = device});
    return requests;
}

using Race = test::OnEachDevice;
RUN_ON_EACH_DEVICE(Race);

TEST_P(Race, WatchedRunsStepTogetherAndKeepTheirResultsWhenCancelled) {
    const auto problem = makeProblem(loadInput("poisson2d:20"));
    std::vector<Runs> published;
    SomeSteps control(5);
    const Runs runs = race(*problem, requestsFor({"jacobi", "cg"}, GetParam()),
                           {.watched = true, .publish = [&](const Runs& now) { published.push_back(now); }}, control);
    for (const Runs& snapshot : published)
        EXPECT_EQ(snapshot[0]->iterations, snapshot[1]->iterations);
    EXPECT_EQ(published.back(), runs);
    for (const auto& run : runs) {
        EXPECT_EQ(run->outcome.verdict, Verdict::cancelled);
        EXPECT_EQ(run->history.size(), 6);
        EXPECT_EQ(run->frames.back()->iteration, 5);
        EXPECT_NEAR(run->residual, run->history.back(), 1e-12);
    }
    // Five of Jacobi's sweeps add 1/4 each, where the boundary is not yet felt.
    EXPECT_EQ(runs[0]->frames.back()->solution[10 * 20 + 10], 1.25);
}

TEST_P(Race, WatchingStaysWithinItsBudgetAndChangesNothing) {
    const auto problem = makeProblem(loadInput("poisson2d:20"));
    const auto requests = requestsFor({"jacobi"}, GetParam());
    const auto watched = race(*problem, requests, {.watched = true, .frameBudget = 10 * 400 * 16}).front();
    const auto plain = race(*problem, requests).front();
    EXPECT_LE(watched->frames.size(), 10);
    EXPECT_GE(watched->frames.size(), 3);
    EXPECT_EQ(watched->frames.front()->iteration, 0);
    EXPECT_EQ(plain->frames.size(), 1);
    EXPECT_EQ(watched->history, plain->history);
    EXPECT_EQ(watched->frames.back()->solution, plain->frames.back()->solution);
}

TEST(RaceOnGpu, ALackOfMemoryIsAMessageAndTheRestGoesOn) {
    REQUIRE_GPU();
    const auto problem = makeProblem(loadInput("dense:600"));
    auto requests = requestsFor({"gmres", "jacobi", "gmres", "auto"}, Device::cuda());
    requests[2].device.reset();
    for (RunRequest& request : requests)
        request.settings.gpuMemory = 1 << 20;
    const Runs runs = race(*problem, requests);
    EXPECT_EQ(runs[0]->outcome.verdict, Verdict::failed);
    EXPECT_NE(runs[0]->outcome.reason.find("1.00 MiB"), std::string::npos) << runs[0]->outcome.reason;
    EXPECT_EQ(runs[1]->outcome.verdict, Verdict::converged);
    EXPECT_TRUE(runs[1]->streaming);
    EXPECT_EQ(runs[2]->outcome.verdict, Verdict::converged);
    EXPECT_EQ(runs[2]->device, Device::cpu());
    EXPECT_EQ(runs[3]->outcome.verdict, Verdict::converged);
    EXPECT_TRUE(runs[3]->streaming);
}

TEST(Requests, WrongOnesAreRefusedBeforeAnyRun) {
    for (const char* method : {"", "cg+", "jacobi+ilu", "cg+lu", "newton"})
        EXPECT_THROW(validateRequests(requestsFor({method}, {})), InputError) << method;
    auto requests = requestsFor({"rb-sor", "pqmrcgstab"}, {});
    requests[0].settings.kernels = {"natural", "no-merging"};
    EXPECT_NO_THROW(validateRequests(requests));
    requests[0].settings.kernels = {"natural", "by-colour"};
    EXPECT_THROW(validateRequests(requests), InputError);
    EXPECT_THROW(validateRequests(requestsFor({"cg"}, Device::cuda(99))), DeviceError);
}

} // namespace
} // namespace residua
