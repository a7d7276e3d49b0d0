#include "engine/components/decomposition.hpp"
#include "engine/io/load.hpp"
#include "engine/problem/make_problem.hpp"
#include "engine/run/race.hpp"
#include "engine/run/rerun.hpp"
#include "kernels/base/did_you_mean.hpp"
#include "kernels/exec/buffer.hpp"
#include "kernels/exec/gpu_faults.hpp"
#include "kernels/exec/host_memory.hpp"
#include "tests/engine/run/trap.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"
#include "tests/support/own_process.hpp"

#include <filesystem>

namespace residua {
namespace {

using namespace test;

bool says(const std::string& text, const char* words) {
    return text.find(words) != std::string::npos;
}

/// Allows single steps, and has the GPU fail before one of them.
class Saboteur final : public TaskControl {
public:
    explicit Saboteur(int steps) : left_(steps) {}
    std::int64_t awaitTurn(std::int64_t wanted) override {
        if (left_ < 0)
            return wanted;
        if (left_-- > 0)
            return 1;
        if (gpuIsSimulated())
            reportGpuLoss("a simulated fault");
#if RESIDUA_CUDA
        else
            trapOnGpu();
#endif
        return 1;
    }

private:
    int left_;
};

enum Kind { simulated, real };

class GpuFaults : public testing::TestWithParam<Kind> {
protected:
    void SetUp() override {
        if (GetParam() == real) {
            REQUIRE_GPU();
        }
    }
    static const char* launcher() { return GetParam() == simulated ? withSimulatedGpu : ""; }
};
INSTANTIATE_TEST_SUITE_P(On, GpuFaults, testing::Values(simulated, real),
                         [](const auto& kind) { return kind.param == real ? "cuda" : "simulated"; });

TEST_P(GpuFaults, AFaultInMidRunKeepsTheHistoryAndLeavesTheWorkToTheCpu) {
    IN_OWN_PROCESS(launcher());
    const auto problem = makeProblem(loadInput("poisson2d:40"));
    RunRequest free{.method = "cg"};
    free.settings.gpuMemory = 1 << 28; // which draws it to the GPU
    const std::vector<RunRequest> requests{
        {.method = "jacobi", .device = Device::cuda()}, {.method = "auto", .device = Device::cuda()}, free};
    Saboteur saboteur(5);
    const Runs runs = race(*problem, requests, {.watched = true, .publish = [](const Runs&) {}}, saboteur);

    for (const auto& run : {runs[0], runs[1]}) {
        EXPECT_EQ(run->outcome.verdict, Verdict::failed) << run->choice;
        EXPECT_TRUE(says(run->outcome.reason, "CUDA failed")) << run->outcome.reason;
        EXPECT_EQ(run->history.size(), 6);
        EXPECT_FALSE(run->frames.empty());
    }
    EXPECT_EQ(runs[2]->outcome.verdict, Verdict::converged);
    EXPECT_EQ(runs[2]->device, Device::cpu());
    EXPECT_TRUE(says(runs[2]->notes.at(0), "started again on the CPU"));

    ASSERT_TRUE(gpuLoss());
    std::printf("# %s\n", gpuLoss()->c_str());
    EXPECT_THROW(requireRepeatable(*runs[0]), Unrepeatable);
    EXPECT_THROW(validateRequests(requests), DeviceError);
    const auto later = race(*problem, {&free, 1}).front();
    EXPECT_EQ(later->outcome.verdict, Verdict::converged);
    EXPECT_TRUE(says(later->choice, "The GPU has failed")) << later->choice;
}

TEST_P(GpuFaults, AFaultInMidSplitLeavesItToTheCpu) {
    IN_OWN_PROCESS(launcher());
    Saboteur saboteur(2);
    const Decomposition split =
        decompose(loadInput("chain:12:5")->graph, {.algorithms = {"fb", "obf"}, .device = Device::cuda()}, saboteur);
    ASSERT_EQ(split.runs.size(), 2);
    for (const ComponentRun& run : split.runs) {
        EXPECT_EQ(run.count, 144);
        EXPECT_EQ(run.device, Device::cpu());
    }
    EXPECT_TRUE(says(split.runs[0].note, "CUDA failed")) << split.runs[0].note;
    EXPECT_TRUE(says(split.runs[1].note, "The GPU has failed")) << split.runs[1].note;
}

TEST_P(GpuFaults, AFullGpuIsAMessageAndWorksAgainAfterwards) {
    IN_OWN_PROCESS(launcher());
    // A real card needs room for its kernels and streams.
    const std::size_t spare = GetParam() == real ? 200 << 20 : 2 << 20;
    const auto problem = makeProblem(loadInput(GetParam() == real ? "poisson3d:160" : "poisson3d:40"));
    const auto graph = loadInput(GetParam() == real ? "rmat:22" : "rmat:16")->graph;
    const std::vector<RunRequest> requests{{.method = "cg", .device = Device::cuda()}};
    {
        Executor other(Device::cuda());
        EXPECT_THROW(Buffer<char>(other, std::size_t{1} << 44), OutOfMemory);
        const Buffer<char> hog(other, other.availableBytes() - spare);
        const auto run = race(*problem, requests).front();
        EXPECT_EQ(run->outcome.verdict, Verdict::failed);
        EXPECT_TRUE(says(run->outcome.reason, "Not enough GPU memory")) << run->outcome.reason;
        const ComponentRun split = decompose(graph, {.algorithms = {"fb"}, .device = Device::cuda()}).runs.at(0);
        EXPECT_EQ(split.device, Device::cpu());
        EXPECT_TRUE(says(split.note, "Not enough GPU memory")) << split.note;
        std::printf("# %s\n", run->outcome.reason.c_str());
    }
    EXPECT_FALSE(gpuLoss());
    EXPECT_EQ(race(*problem, requests).front()->outcome.verdict, Verdict::converged);
}

TEST(HostMemory, IsTheLeastThatAnyControlGroupLeaves) {
    const ScratchFolder root;
    const auto write = [&](const std::string& name, const std::string& content) {
        std::filesystem::create_directories(std::filesystem::path(root.path(name)).parent_path());
        root.write(name, content);
    };
    const auto room = [&] { return freeBytesUnder(root.path("")); };
    write("proc/meminfo", "MemTotal: 900 kB\nMemFree: 100 kB\nMemAvailable:     500 kB\n");
    write("proc/self/cgroup", "4:memory:/docker/abc\n0::/user/job\n");
    write("sys/fs/cgroup/user/job/memory.max", "max\n");
    EXPECT_EQ(room(), 500 * 1024);

    write("sys/fs/cgroup/user/memory.max", "90000\n");
    write("sys/fs/cgroup/user/memory.current", "80000\n");
    write("sys/fs/cgroup/user/memory.stat", "anon 50000\ninactive_file 20000\nactive_file 10000\n");
    EXPECT_EQ(room(), 40000) << "a parent's limit counts, and its cached files do not";

    write("sys/fs/cgroup/memory/memory.limit_in_bytes", "30000\n");
    write("sys/fs/cgroup/memory/memory.usage_in_bytes", "9000\n");
    write("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 4000\n");
    EXPECT_EQ(room(), 25000) << "version 1, as a container sees it";

    write("sys/fs/cgroup/user/job/memory.max", "100\n");
    write("sys/fs/cgroup/user/job/memory.current", "101\n");
    EXPECT_EQ(room(), 0);
}

TEST(DidYouMean, GuessesSlipsAndNothingElse) {
    const std::vector<std::string> names{"cg", "gmres", "gabp", "gabp-sync", "gauss-seidel", "rb-sor", "left", "lift"};
    for (const auto& [typed, meant] : {std::pair{"gmers", "gmres"},
                                       {"GMRES", "gmres"},
                                       {"gc", "cg"},
                                       {"gauss_siedel", "gauss-seidel"},
                                       {"gauss", "gauss-seidel"},
                                       {"gabpsync", "gabp-sync"},
                                       {"sor", "rb-sor"},
                                       {"loft", "left' or 'lift"}})
        EXPECT_EQ(didYouMean(typed, names), std::string(" Did you mean '") + meant + "'?");
    for (const char* typed : {"", "newton", "right", "x"})
        EXPECT_EQ(didYouMean(typed, names), "") << typed;
}

} // namespace
} // namespace residua
