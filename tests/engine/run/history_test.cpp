#include "engine/base/input_error.hpp"
#include "engine/io/load.hpp"
#include "engine/problem/make_problem.hpp"
#include "engine/run/race.hpp"
#include "engine/study/replayer.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"
#include "tests/support/systems.hpp"

#include <cmath>
#include <cstring>

namespace residua {
namespace {

Study solved(const std::string& source, const std::vector<RunRequest>& requests, const RaceOptions& options = {}) {
    const auto problem = makeProblem(loadInput(source));
    return {problem, race(*problem, requests, options)};
}

bool sameBits(const std::vector<double>& a, const std::vector<double>& b) {
    return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(double)) == 0;
}

std::size_t bytesOf(const Runs& runs) {
    std::size_t bytes = 0;
    for (const auto& run : runs) {
        bytes += 8 * run->history.size() + 16 * run->trueResiduals.size();
        for (const auto& frame : run->frames)
            bytes += 8 * (frame->solution.size() + frame->residual.size());
    }
    return bytes;
}

/// The study with only the last frame of its run, and that run changed.
Study withResultOnly(Study study, const std::function<void(residua::Run&)>& change = [](residua::Run&) {}) {
    residua::Run run = *study.runs[0];
    run.frames = {run.frames.back()};
    change(run);
    study.runs = {std::make_shared<const residua::Run>(std::move(run))};
    return study;
}

/// Replays the stored frames, out of order, and holds each against the original.
void expectReplays(const Study& original) {
    const auto& frames = original.runs[0]->frames;
    Study study = withResultOnly(original);
    Replayer replayer(6 * residua::bytesOf(*frames.back()));
    for (const double share : {0.5, 0.9, 0.1, 0.0, 0.99, 0.3}) {
        const Frame& expected = *frames[static_cast<std::size_t>(share * static_cast<double>(frames.size() - 1))];
        study.view.selection.iteration = expected.iteration;
        study.replayed = replayer.replay(study, {{0}, expected.iteration}, TaskControl::none());
        const auto frame = shownFrame(study);
        ASSERT_EQ(frame->iteration, expected.iteration);
        EXPECT_TRUE(sameBits(frame->solution, expected.solution)) << expected.iteration;
        EXPECT_TRUE(sameBits(frame->residual, expected.residual)) << expected.iteration;
        EXPECT_LE(replayer.bytes(), 6 * residua::bytesOf(expected));
    }
}

using History = test::OnEachDevice;
RUN_ON_EACH_DEVICE(History);

TEST_P(History, AReplayedFrameEqualsTheOriginal) {
    std::vector<std::string> methods = test::everyMethod();
    methods.emplace_back("auto");
    for (const std::string& method : methods) {
        for (const Precision precision : {Precision::float64, Precision::mixed}) {
            SCOPED_TRACE(method);
            const RunRequest request{method, GetParam(), {.maxIterations = 150, .precision = precision}};
            expectReplays(solved("poisson2d:14", {request}, {.watched = true}));
        }
    }
}

TEST_P(History, FailedRunsReplayToo) {
    const Study diverged = solved("poisson2d:14", {{"jacobi(omega=1.9)", GetParam()}}, {.watched = true});
    ASSERT_EQ(diverged.runs[0]->outcome.verdict, Verdict::diverged);
    expectReplays(diverged);
}

TEST(Replay, KeepsToStoredFramesWhereTheRunDoesNotRepeat) {
    const Study original = solved("poisson2d:14", {{"cg", Device::cpu()}});
    const auto elsewhere = [](residua::Run& run) { run.device = Device::cuda(99); };
    const auto roundedOtherwise = [](residua::Run& run) { run.history[7] = std::nextafter(run.history[7], 0.0); };
    for (Study study : {withResultOnly(original, elsewhere), withResultOnly(original, roundedOtherwise)}) {
        study.replayed = Replayer().replay(study, {{0}, 10}, TaskControl::none());
        EXPECT_TRUE(study.replayed->whyNot.contains(0));
        EXPECT_EQ(frameAt(study, 0, 10), study.runs[0]->frames.back());
    }
}

TEST(Replay, StepsBackWithoutRunningAgain) {
    struct Counter : TaskControl {
        void report(std::string_view /*stage*/, double /*fraction*/) override { ++reports; }
        int reports = 0;
    } counter;
    const Study study = solved("poisson2d:14", {{"jacobi", Device::cpu()}});
    Replayer replayer;
    for (const int iteration : {300, 299})
        replayer.replay(study, {{0}, iteration}, counter);
    ASSERT_GT(std::exchange(counter.reports, 0), 0);
    for (int iteration = 298; iteration > 270; --iteration)
        EXPECT_EQ(replayer.replay(study, {{0}, iteration}, counter)->frames.begin()->second->iteration, iteration);
    EXPECT_EQ(counter.reports, 0);
}

TEST(Budget, HoldsForLongRunsAndForRunsThatAreAdded) {
    constexpr std::size_t budget = 1'200'000;
    const auto problem = makeProblem(loadInput("poisson2d:30"));
    const RunRequest slow{"jacobi(omega=0.2)", Device::cpu()};
    std::vector<RunRequest> late{{"cg", Device::cpu()}};
    RaceOptions options{.watched = true, .frameBudget = budget};
    options.earlier = race(*problem, {&slow, 1}, options);
    const residua::Run& first = *options.earlier[0];
    ASSERT_GT(first.iterations, 15'000);
    EXPECT_GT(bytesOf(options.earlier), budget / 2);
    for (std::size_t k = 1; k < first.frames.size(); ++k)
        EXPECT_LT(first.frames[k]->iteration - first.frames[k - 1]->iteration, first.iterations / 10);

    std::size_t most = 0;
    bool isUnderWay = false;
    options.publish = [&](const Runs& runs) {
        most = std::max(most, bytesOf(runs));
        isUnderWay = runs[1]->iterations > 0;
    };
    options.joining = [&] { return isUnderWay ? std::exchange(late, {}) : std::vector<RunRequest>(); };
    const Runs runs = race(*problem, {&slow, 1}, options);
    ASSERT_EQ(runs.size(), 3U);
    EXPECT_EQ(runs[0]->frames.back(), first.frames.back());
    EXPECT_EQ(runs[2]->outcome.verdict, Verdict::converged);
    EXPECT_LE(bytesOf(runs), budget);
    EXPECT_LT(most, 1.05 * budget); // a curve grows between two frames
}

TEST(Fields, FollowFromHalvingTheError) {
    // With A = I and ω = 1/2, iteration k leaves the error -b / 2^k, and the last update is as large.
    const test::ScratchFolder folder;
    const std::string path =
        folder.write("i.mtx", "%%MatrixMarket matrix coordinate real general\n3 3 3\n1 1 1\n2 2 1\n3 3 1\n");
    const auto problem = makeProblem(loadInput(path), {.rhs = folder.write("b.txt", "0.0625\n-1\n0.0005\n")});
    const RunRequest request{"jacobi(omega=0.5)", Device::cpu()};
    Study study{{problem, race(*problem, {&request, 1})}};
    EXPECT_TRUE(nodalField(study, 0, *shownFrame(study), Field::error).empty());

    study.replayed = Replayer().replay(study, {{0}, 3, Field::update}, TaskControl::none());
    completeField(study, {{0}, 3, Field::error}, TaskControl::none());
    completeField(study, {{0}, 3, Field::settled}, TaskControl::none());
    const Frame& frame = *frameAt(study, 0, 3);
    EXPECT_NEAR(nodalField(study, 0, frame, Field::error).at(1), 0.125, 1e-14);
    EXPECT_EQ(nodalField(study, 0, frame, Field::update).at(1), -0.125);
    EXPECT_EQ(nodalField(study, 0, frame, Field::settled), (std::vector<double>{6, 10, 0}));
    EXPECT_EQ(worstNode(*problem, frame), 1);
}

TEST(Fields, ThereIsNoErrorWithoutASolution) {
    const test::ScratchFolder folder;
    Study study = solved(folder.write("s.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 4\n"
                                               "1 1 1\n1 2 -1\n2 1 -1\n2 2 1\n"),
                         {{"jacobi", Device::cpu(), {.maxIterations = 5}}});
    EXPECT_THROW(solveForReference(*study.problem, TaskControl::none()), InputError);
}

TEST(Fields, RowsAndNodesFindEachOtherOnAMesh) {
    const auto problem = makeProblem(loadInput(test::sourcePath("resources/samples/plate.msh")));
    ASSERT_LT(problem->system->matrix->rows, nodeCount(*problem));
    for (const Index row : {0, 77, problem->system->matrix->rows - 1}) {
        const Index node = nodeOfRow(*problem, row).value();
        EXPECT_EQ(problem->dofs.fields[0].nodes.unknownOf[node], row);
        EXPECT_EQ(rowOfNode(*problem, node), row);
        Frame frame{0, {}, std::vector<double>(problem->system->matrix->rows, 1)};
        frame.residual[row] = row == 77 ? std::nan("") : -2;
        EXPECT_EQ(worstNode(*problem, frame), node);
    }
}

} // namespace
} // namespace residua
