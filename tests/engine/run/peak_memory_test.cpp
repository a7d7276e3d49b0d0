// Loading and solving take at most three times the matrix in compressed rows, beside the method's vectors.

#include "benchmarks/host_peak.hpp"
#include "benchmarks/problems.hpp"
#include "benchmarks/reading_files.hpp"
#include "engine/io/formats.hpp"
#include "engine/io/vtu_writer.hpp"
#include "tests/support/files.hpp"
#include "tests/support/own_process.hpp"

#include <cstdlib>

namespace residua::test {
namespace {

using namespace benchmark;

class PeakMemory : public testing::Test {
protected:
    void SetUp() override {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
        GTEST_SKIP() << "the sanitizer's own memory would count";
#endif
    }
};

/// Each thread has buffers of its own.
constexpr const char* withTwoThreads = "OMP_NUM_THREADS=2";

TEST_F(PeakMemory, LoadingTakesThreeMatricesAtMostHoweverTheTextArrives) {
    IN_OWN_PROCESS(withTwoThreads);
    const CubeFile cube(80, Listing::general);
    setenv("CUBE", cube.path().c_str(), 1);
    // NOLINTNEXTLINE(bugprone-command-processor)
    ASSERT_EQ(std::system(R"(tail -n +3 "$CUBE" | sed 's/ /      /g' > wide.txt && gzip -1 -k wide.txt &&
                             tar -I 'gzip -1' -cf wide.tgz wide.txt && tr '\n' '\r' < wide.txt > returns.txt &&
                             iconv -t UTF-16 wide.txt > utf16.txt && mkfifo pipe)"),
              0);
    for (const std::string name : {"wide.txt", "wide.txt.gz", "wide.tgz", "returns.txt", "utf16.txt", "pipe"}) {
        if (name == "pipe") {
            ASSERT_EQ(std::system("cat wide.txt > pipe &"), 0); // NOLINT(bugprone-command-processor)
        }
        const double idle = resetPeak();
        const auto matrix = loadInput(name, {.as = "triplets"})->matrix;
        EXPECT_LT((peakBytes() - idle) / csrBytes(*matrix), 3) << name;
        EXPECT_GT(static_cast<double>(std::filesystem::file_size("wide.txt")), 3 * csrBytes(*matrix));
        std::uint64_t checksum = 0;
        for (Index row = 0; row < matrix->rows; ++row)
            matrix->forEachInRow(row, [&](Index column, double value) { checksum += checksumOf(row, column, value); });
        EXPECT_EQ(checksum, cube.checksum()) << name;
    }
}

TEST_F(PeakMemory, SolvingTakesThreeMatricesAtMostBesideTheMethodsVectors) {
    IN_OWN_PROCESS(withTwoThreads);
    const CountedMethod ways[] = {{"cg", 5},
                                  {"cg+amg", 6},
                                  {"cg+ilu", 6},
                                  {"cg+gabp", 6, 3},
                                  {"qmrcgstab+amg", 12},
                                  {"rb-sor", 2},
                                  {"cg", 5, 0, Precision::float64, {.scale = true, .reorder = true}}};
    for (const CountedMethod& way : ways)
        way.solveBriefly(*benchmarkProblem("varied3d:32"), Device::cpu());
    for (const Listing listing : {Listing::general, Listing::scattered}) {
        const CubeFile cube(100, listing);
        const double idle = resetPeak();
        const auto problem = benchmarkProblem(cube.path());
        const Matrix& matrix = *problem->system->matrix;
        for (const CountedMethod& way : ways) {
            resetPeak();
            ASSERT_EQ(way.solveBriefly(*problem, Device::cpu()), way.method);
            EXPECT_LT((peakBytes() - idle - way.vectorBytes(matrix)) / csrBytes(matrix), 3) << way.method;
        }
    }
}

TEST_F(PeakMemory, AMeshIsLoadedWithinThreeMatrices) {
    IN_OWN_PROCESS(withTwoThreads);
    setenv("RESIDUA_SOURCE", sourcePath("").c_str(), 1);
    benchmarkProblem("tetrahedra:0");
    const auto loadWithinBound = [](const std::string& name) {
        const double idle = resetPeak();
        const auto problem = benchmarkProblem(name);
        EXPECT_LT((peakBytes() - idle) / csrBytes(*problem->system->matrix), 3) << name;
        return problem->mesh;
    };
    {
        const auto mesh = loadWithinBound("tetrahedra:2");
        const PointArray zeros{"zeros", std::vector<double>(mesh->nodes())};
        std::ofstream file("bracket.vtu");
        VtuWriter(*mesh).write(file, {&zeros, 1});
    }
    if (hasVtkReaders())
        loadWithinBound("bracket.vtu");
}

TEST_F(PeakMemory, ElasticityIsSolvedWithinThreeMatricesMeshAndAll) {
    IN_OWN_PROCESS(withTwoThreads);
    setenv("RESIDUA_SOURCE", sourcePath("").c_str(), 1);
    const CountedMethod ways[] = {{"cg", 5}, {"cg+amg", 6}, {"cg+amg", 6, 0, Precision::mixed}};
    for (const CountedMethod& way : ways)
        way.solveBriefly(*benchmarkProblem("varied3d:32"), Device::cpu());
    const double idle = resetPeak();
    const auto problem = benchmarkProblem("elasticity:1");
    const Matrix& matrix = *problem->system->matrix;
    for (const CountedMethod& way : ways) {
        ASSERT_EQ(way.solveBriefly(*problem, Device::cpu()), way.method);
        EXPECT_LT((peakBytes() - idle - way.vectorBytes(matrix)) / csrBytes(matrix), 3) << way.method;
        resetPeak();
    }
}

} // namespace
} // namespace residua::test
