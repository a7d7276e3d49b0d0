// The host memory that a problem and its solve take grows no faster than the matrix.

#include "benchmarks/problems.hpp"
#include "engine/run/race.hpp"
#include "kernels/exec/control_groups.hpp"
#include "tests/support/files.hpp"
#include "tests/support/own_process.hpp"

#include <malloc.h>

#include <fstream>

namespace residua::test {
namespace {

/// The resident memory that making the problem and starting to solve it add at their peak.
double peakBytesAnEntry(const std::string& name, const std::string& method) {
    const auto bytesOf = [](const char* key) { return 1024.0 * numberIn("/proc/self/status", key).value_or(0); };
    malloc_trim(0);
    EXPECT_TRUE(std::ofstream("/proc/self/clear_refs") << 5 << std::flush) << "the peak cannot be reset";
    const double before = bytesOf("VmRSS:");
    const auto problem = benchmark::benchmarkProblem(name);
    const RunRequest request{method, Device::cpu(), {.maxIterations = 3}};
    EXPECT_EQ(race(*problem, {&request, 1}).front()->iterations, 3);
    return (bytesOf("VmHWM:") - before) / static_cast<double>(problem->system->matrix->storedEntries());
}

TEST(PeakMemory, GrowsLinearlyWithTheMatrix) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    GTEST_SKIP() << "the sanitizer's own memory would count";
#endif
    IN_OWN_PROCESS("OMP_NUM_THREADS=2");
    setenv("RESIDUA_SOURCE", sourcePath("").c_str(), 1);
    // Eight times the unknowns. Anything that grew with the band would take four times as much for each entry.
    for (const auto& [small, large, method] : {std::tuple("varied3d:32", "varied3d:64", "cg+amg"),
                                               {"varied3d:32", "varied3d:64", "cg+ilu"},
                                               {"varied3d:32", "varied3d:64", "gabp"},
                                               {"tetrahedra:0", "tetrahedra:1", "cg+amg"}}) {
        peakBytesAnEntry(small, method); // which loads the code and starts the threads
        const double before = peakBytesAnEntry(small, method), after = peakBytesAnEntry(large, method);
        EXPECT_GT(after, 12) << "the matrix itself";
        EXPECT_LT(after, 1.3 * before) << large << ' ' << method;
    }
}

} // namespace
} // namespace residua::test
