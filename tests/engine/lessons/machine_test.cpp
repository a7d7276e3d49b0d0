#include "engine/base/input_error.hpp"
#include "engine/lessons/numerics/gpu_recording.hpp"
#include "engine/lessons/numerics/memory_traffic.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"

namespace residua {
namespace {

using streaming::Activity;
using streaming::Span;
using streaming::Track;

class MachineLessons : public test::OnEachDevice {};
RUN_ON_EACH_DEVICE(MachineLessons);

TEST_P(MachineLessons, EveryKernelIsTimedAndGivesTheSameIterates) {
    EXPECT_EQ(gapBetweenKernels(KernelFamily::sor, GetParam()), 0);
    EXPECT_LT(gapBetweenKernels(KernelFamily::qmrcgstab, GetParam()), 1e-9);
    const std::vector<KernelTiming> sor = timeKernels(KernelFamily::sor, 128, GetParam(), TaskControl::none());
    ASSERT_EQ(sor.size(), sorKernelNames.size());
    for (std::size_t k = 0; k < 5; ++k) {
        EXPECT_EQ(sor[k].kernel, sorKernelNames[k]);
        EXPECT_GT(sor[k].iterations, 0);
        EXPECT_NEAR(sor[k].bytes / (128 * 128), countedBytesPerCell(k < 2), 0.5);
    }
    for (const KernelTiming& timing : timeKernels(KernelFamily::qmrcgstab, 128, GetParam(), TaskControl::none()))
        EXPECT_GT(timing.iterations, 0) << timing.failure;
}

TEST(LessonPasses, TheMergedOnesMoveWhatTheSolverAccountsFor) {
    double vectors = 0;
    int kernels = 0;
    for (const VectorPass& pass : qmrPasses(qmrMerges)) {
        vectors += pass.reads.size() + pass.writes.size();
        kernels += pass.parts;
    }
    EXPECT_NEAR(vectors, qmrVectorsByCost(), 1e-9);
    EXPECT_EQ(kernels, std::ssize(qmrPasses(0)));
}

/// A queue does one thing at a time, and a block is multiplied between its two copies.
void expectInOrder(const StreamedPass& pass) {
    std::map<Track, double> reached;
    std::map<Index, Activity> last;
    for (const Span& span : pass.spans) {
        EXPECT_LE(reached[span.track], span.begin);
        EXPECT_LE(span.begin, span.end);
        reached[span.track] = span.end;
        if (span.block >= 0 && last.contains(span.block)) {
            EXPECT_EQ(static_cast<int>(span.activity), static_cast<int>(last[span.block]) + 1);
        }
        last[span.block] = span.activity;
    }
}

TEST_P(MachineLessons, TheTimelineAccountsForEveryByteOfAPassWithinTheBudget) {
    constexpr Index rows = 8192;
    constexpr double matrix = streamedBytes(rows), vector = rows * sizeof(double);
    for (const Scheme scheme : {Scheme::blocks, Scheme::blocksWithCpu, Scheme::wavefront}) {
        const LinearSystem system = streamedSystem(scheme, rows);
        for (const int budget : {20, 60}) {
            const StreamedPass pass = streamPass(system, scheme, budget, GetParam(), TaskControl::none());
            expectInOrder(pass);
            EXPECT_LE(pass.peakBytes, matrix * budget / 100);
            EXPECT_NEAR(pass.residual / residualInMemory(system, 2 * pass.sweeps), 1, 1e-12);
            EXPECT_EQ(pass.sweeps > 1, scheme == Scheme::wavefront);
            EXPECT_EQ(pass.hostShare > 0.2, scheme == Scheme::blocksWithCpu);
            // The rows that are neither resident nor the CPU's, x there and back, and a wavefront's b and diagonal.
            const double moving = 1 - pass.residentShare - pass.hostShare;
            const double vectors = 2 - pass.hostShare + (scheme == Scheme::wavefront ? 2 * moving : 0);
            EXPECT_NEAR(pass.bytes(), moving * matrix + vectors * vector, (pass.sweeps > 1 ? 0.02 : 1e-4) * matrix);
        }
    }
}

TEST(LessonRecording, IsReadAsItWasWritten) {
    GpuRecording recording{"A \"GPU\"", "A CPU, 2 threads", 2.5e12, {}, {}};
    recording.kernels[{KernelFamily::qmrcgstab, 512}] = {{"qmrcgstab", "", 128, 0, 0.25, 1e6, ""}};
    recording.passes[Scheme::wavefront] = {
        {30, 32, 0.25, 0, 1000, 0.5, {{Activity::download, Track::secondLane, 7, 64, 1e-3, 2e-3}}}};
    const test::ScratchFolder folder;
    const GpuRecording read = readGpuRecording(folder.write("gpu.txt", textOf(recording)));
    EXPECT_EQ(read.gpu, recording.gpu);
    EXPECT_DOUBLE_EQ(read.passes.at(Scheme::wavefront).at(0).seconds(), 2e-3);
    EXPECT_EQ(textOf(read), textOf(recording));
    for (const std::string text :
         {"span 0 0 0 0 0 0", "kernel rb-sor \"natural\" many", "pass other 1 1 0 0 1 1", "pass blocks 1 1 0 0 1 1"})
        EXPECT_THROW(readGpuRecording(folder.write("bad.txt", "machine a b 1\n" + text)), InputError) << text;
    EXPECT_THROW(readGpuRecording(folder.path("missing.txt")), InputError);
}

} // namespace
} // namespace residua
