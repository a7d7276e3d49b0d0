#include "tests/support/devices.hpp"
#include "tests/support/systems.hpp"

namespace residua {
namespace {

using namespace test;
using Repeatability = OnEachDevice;
RUN_ON_EACH_DEVICE(Repeatability);

TEST_P(Repeatability, BatchesThreadsAndWatchingChangeNoBit) {
    const LinearSystem system = gridSystem({150, 130, 1});
    for (const std::string& method : everyMethod()) {
        SolveSettings settings{.tolerance = 1e-3, .maxIterations = 40, .restart = 9};
        setHostThreads(1);
        const Solved first = solve(system, method, GetParam(), settings);
        setHostThreads(2);
        const Solved second = solve(system, method, GetParam(), settings, 7);
        settings.traceTrueResidual = true;
        const Solved watched = solve(system, method, GetParam(), settings, 1);
        for (const Solved* again : {&second, &watched})
            EXPECT_TRUE(again->history == first.history && again->x == first.x) << method;
    }
    setHostThreads(0);
}

TEST_P(Repeatability, RestartsDoNotDependOnBatches) {
    const LinearSystem system = gridSystem({30, 30, 1});
    for (const char* method : {"jacobi", "rb-sor", "gabp", "cg", "qmrcgstab+ilu", "gmres"}) {
        const SolveSettings settings{.tolerance = 1e-11, .precision = Precision::mixed};
        const Solved first = solve(system, method, GetParam(), settings);
        EXPECT_EQ(first.outcome.verdict, Verdict::converged) << method;
        EXPECT_GT(first.restarts, 1) << method;
        EXPECT_TRUE(solve(system, method, GetParam(), settings, 19).x == first.x) << method;
    }
}

TEST(GpuEqualsHost, ForEveryMethodAndPrecision) {
    REQUIRE_GPU();
    const LinearSystem systems[] = {gridSystem({13, 12, 11}), gridSystem({45, 40, 1}, 0.2),
                                    systemOf(randomMatrix(700, 9, true, 1.01, 1))};
    for (const LinearSystem& system : systems)
        for (const std::string& method : everyMethod()) {
            if (method.starts_with("cg") && &system == &systems[1])
                continue;
            for (const Precision precision : {Precision::float64, Precision::float32}) {
                // Krylov methods magnify rounding, so they are compared early. The others reach recorded replays.
                const int iterations = Method::parse(method).info->traits.krylov ? 3 : 60;
                const SolveSettings settings{.tolerance = 1e-5, .maxIterations = iterations, .precision = precision};
                const Solved host = solve(system, method, Device::cpu(), settings);
                const Solved gpu = solve(system, method, Device::cuda(), settings);
                EXPECT_LT(distance(gpu.x, host.x), precision == Precision::float64 ? 1e-10 : 1e-3) << method;
                if (precision == Precision::float64) {
                    EXPECT_LT(distance(gpu.history, host.history), 1e-9) << method;
                }
            }
        }
}

} // namespace
} // namespace residua
