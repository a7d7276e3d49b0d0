#include "engine/analysis/spectra.hpp"
#include "engine/analysis/speed_report.hpp"
#include "engine/analysis/sweep.hpp"
#include "engine/model/machine.hpp"
#include "engine/run/race.hpp"
#include "engine/study/container.hpp"
#include "engine/study/portable_names.hpp"
#include "engine/study/study_file.hpp"
#include "tests/support/files.hpp"

#include <cmath>
#include <filesystem>
#include <fstream>

namespace residua::test {
namespace {

namespace fs = std::filesystem;

constexpr double infinity = std::numeric_limits<double>::infinity();
const std::string smallMatrix = "%%MatrixMarket matrix coordinate real general\n2 2 3\n1 1 2\n1 2 1\n2 2 4\n";

Study solved(const std::string& source, const ProblemSetup& setup = {}, const Origin& origin = {}) {
    Study study = withSetup(studyOf(source, origin), setup);
    const RunRequest request{.solver = "gmres"};
    study.runs = race(*study.problem, {&request, 1}, {.watched = true});
    return study;
}

class Saved : public testing::Test {
protected:
    void SetUp() override { setenv("XDG_STATE_HOME", folder.path("state").c_str(), 1); }
    void TearDown() override { unsetenv("XDG_STATE_HOME"); }

    void save(const Study& study) const {
        std::ofstream file(path, std::ios::binary);
        writeStudy(study, file, path);
    }
    Study reopened(const Study& study) const {
        save(study);
        const OpenedStudy opened = readStudy(path);
        EXPECT_EQ(opened.loss, "");
        return opened.study;
    }
    std::string refusal(const ReadOptions& options = {}) const {
        try {
            readStudy(path, options);
        } catch (const InputError& error) {
            return error.what();
        }
        return "";
    }
    void expectRefusal(const std::string& words) const {
        EXPECT_NE(refusal().find(words), std::string::npos) << refusal();
    }

    /// A plate of 2 × 2 squares whose nodes are in an included file.
    std::string writeDeck() const {
        std::string nodes;
        for (int k = 0; k < 9; ++k)
            nodes += std::to_string(k + 1) + "," + std::to_string(k % 3) + "," + std::to_string(k / 3) + "\n";
        folder.write("nodes.inp", nodes);
        return folder.write("plate.inp", "*NODE\n*INCLUDE, INPUT=nodes.inp\n*ELEMENT, TYPE=CPS4\n1,1,2,5,4\n2,2,3,6,5\n"
                                         "3,4,5,8,7\n4,5,6,9,8\n");
    }

    ScratchFolder folder;
    std::string path = folder.path("s.residua");
};

void expectSameFrames(const Run& a, const Run& b) {
    ASSERT_EQ(a.frames.size(), b.frames.size());
    for (std::size_t k = 0; k < a.frames.size(); ++k) {
        EXPECT_EQ(a.frames[k]->iteration, b.frames[k]->iteration);
        EXPECT_EQ(a.frames[k]->solution, b.frames[k]->solution);
        EXPECT_EQ(a.frames[k]->residual, b.frames[k]->residual);
    }
}

TEST_F(Saved, OpensWithoutTheFilesItWasMadeFrom) {
    const Study deck = solved(writeDeck(), {.sources = {{"", Assignment::all, "1+x*y"}}, .refinements = 2});
    const std::string ones = "1\n1\n1\n1\n1\n1\n1\n1\n1\n", order = "9\n8\n7\n6\n5\n4\n3\n2\n1\n";
    const Study attached = solved("poisson2d:3", {.rhs = folder.write("b\xff.txt", order),
                                                  .start = folder.write("x.txt", ones),
                                                  .mesh = writeDeck(),
                                                  .nodeIndex = folder.write("index.txt", order)});
    // What is saved is what was read, not what is on the disk by then.
    fs::remove_all(folder.path(""));
    fs::create_directory(folder.path(""));
    for (const Study& before : {deck, attached}) {
        const Study after = reopened(reopened(before));
        const ProblemSetup setup = PortableNames(before)(before.problem->setup);
        EXPECT_EQ(after.problem->setup, setup);
        EXPECT_EQ(after.problem->system->rhs, before.problem->system->rhs);
        EXPECT_EQ(after.problem->system->start, before.problem->system->start);
        EXPECT_EQ(after.problem->dofs.fields[0].nodes.unknownOf, before.problem->dofs.fields[0].nodes.unknownOf);
        EXPECT_EQ(after.runs.at(0)->history, before.runs[0]->history);
        EXPECT_GT(after.runs[0]->frames.size(), 3U);
        expectSameFrames(*after.runs[0], *before.runs[0]);
        // As after a change of set-up that is undone.
        EXPECT_EQ(withSetup(withSetup(after, {}), setup).problem->system->rhs, before.problem->system->rhs);
    }
}

TEST_F(Saved, KeepsSettingsOddNumbersAndTheMachine) {
    Study study = solved("poisson2d:2");
    const auto values = std::make_shared<const std::vector<double>>(std::vector{0.1, -0.0, infinity, 5e-324});
    const Machine server{"0.1.0", "GNU 14", "13.0", "Linux", "Some CPU", 16, "Some GPU, 80 GiB"};
    residua::Run run = *study.runs[0];
    run.request = {"gmres(restart=9)+amg(smoother=ssor(omega=1.25))",
                   Device::cuda(2),
                   {1e-5, 77, Precision::mixed, 4096, true, true, {true, false, true}},
                   false};
    run.device = Device::cuda(2);
    run.madeOn = std::make_shared<const Machine>(server);
    run.outcome = {Verdict::diverged, "why", "what"};
    run.history.back() = run.residual = NAN;
    run.backwardError = -infinity;
    run.streaming = {0.25, std::size_t{1} << 40, 3, 4, 0.5, 8};
    run.settled = run.variance = study.reference = values;
    residua::Run unfinished;
    unfinished.method = "cg";
    study.runs = {std::make_shared<const residua::Run>(run), std::make_shared<const residua::Run>(unfinished)};
    study.spectra = std::make_shared<const Spectra>(
        Spectra{{{.of = {"ssor(omega=1.5)"}, .eigenvalues = {{1, -2}}, .condition = infinity, .slowestMode = values}}});
    study.sweep =
        std::make_shared<const Sweep>(Sweep{SweepParameter::size, {{run.request, {{64, Verdict::limit, 7, 0.5}}}}});
    study.speed = std::make_shared<const SpeedReport>(
        SpeedReport{{}, {{Device::cuda(), "G", 3e12, "p", {{"cg", "k", 5, 1, 2, 3, "f"}}}}});
    study.notes = std::string("two\nlines \"é\" \xc3\x28 \0 end", 20);
    study.view = {{1, 2, 3}, {{"field.kind", "error"}, {"name", "\xff"}}};

    const Study after = reopened(study);
    const residua::Run& read = *after.runs.at(0);
    const SolveSettings& settings = read.request.settings;
    EXPECT_EQ(std::tie(read.request.solver, read.request.device, read.request.allowDirect, read.device),
              std::tie(run.request.solver, run.request.device, run.request.allowDirect, run.device));
    EXPECT_EQ(std::tie(settings.tolerance, settings.maxIterations, settings.gpuMemory), std::tuple(1e-5, 77, 4096U));
    EXPECT_TRUE(settings.precision == Precision::mixed && settings.force && settings.traceTrueResidual);
    EXPECT_EQ(settings.treatments, run.request.settings.treatments);
    EXPECT_EQ(*read.madeOn, server);
    EXPECT_EQ(read.outcome.verdict, Verdict::diverged);
    EXPECT_TRUE(std::isnan(read.residual) && std::isnan(read.history.back()));
    EXPECT_EQ(read.backwardError, -infinity);
    EXPECT_EQ(read.trueResiduals, run.trueResiduals);
    EXPECT_EQ(read.streaming->bytesMoved, std::size_t{1} << 40);
    EXPECT_EQ(after.runs.at(1)->outcome.verdict, Verdict::cancelled) << "it was still running";
    const Spectrum& spectrum = *after.spectra->find({"ssor(omega=1.5)"});
    for (const auto& field : {read.settled, read.variance, after.reference, spectrum.slowestMode})
        EXPECT_EQ(*field, *values);
    EXPECT_EQ(spectrum.eigenvalues.at(0), std::complex(1.0, -2.0));
    EXPECT_EQ(spectrum.condition, infinity);
    EXPECT_EQ(after.sweep->parameter, SweepParameter::size);
    EXPECT_EQ(after.sweep->series.at(0).points.at(0).verdict, Verdict::limit);
    EXPECT_EQ(after.speed->benchmark.at(0).timings.at(0).bytes, 3);
    EXPECT_EQ(after.notes, study.notes);
    EXPECT_EQ(after.view, study.view);
}

TEST_F(Saved, KeepsComponentsAndTheirSteps) {
    Study study = studyOf("chain:3:4", {});
    study.decomposition = std::make_shared<const Decomposition>(
        decompose(graphOf(*study.problem), {.algorithms = {"tarjan", "fb", "coloring", "obf"}, .recordSteps = true}));
    const Decomposition after = *reopened(study).decomposition;
    EXPECT_EQ(after.components->count(), 9);
    EXPECT_EQ(after.components->of, study.decomposition->components->of);
    ASSERT_EQ(after.runs.size(), 4U);
    for (std::size_t k = 0; k < 4; ++k) {
        const auto &read = after.runs[k].recording->steps, &written = study.decomposition->runs[k].recording->steps;
        EXPECT_FALSE(read.empty());
        EXPECT_TRUE(std::ranges::equal(read, written, [](const scc::Step& a, const scc::Step& b) {
            return a.kind == b.kind && a.round == b.round && a.vertices == b.vertices && a.groups == b.groups;
        }));
    }
}

TEST_F(Saved, LinksLargeFilesAndNamesThoseThatAreLost) {
    for (const char* name : {"a", "a/data", "elsewhere"})
        fs::create_directory(folder.path(name));
    path = folder.path("a/s.residua");
    save(solved(folder.write("a/data/m.mtx", smallMatrix), {}, {.mostEmbeddedBytes = 10}));
    fs::rename(folder.path("a"), folder.path("b"));
    path = folder.path("b/s.residua");
    EXPECT_EQ(refusal(), "") << "the link is relative";

    fs::rename(folder.path("b/data/m.mtx"), folder.path("elsewhere/m.mtx"));
    expectRefusal("m.mtx (" + formatBytes(smallMatrix.size()) + ") is missing from " + folder.path("b/data"));
    std::string changed = smallMatrix;
    changed[changed.size() - 2] = '5';
    folder.write("b/data/m.mtx", changed);
    expectRefusal("has changed");
    EXPECT_THROW(readStudy(path), LostInput);

    EXPECT_EQ(refusal({{folder.path("elsewhere")}}), "");
    fs::rename(folder.path("elsewhere/m.mtx"), folder.path("elsewhere/renamed"));
    const Study found = readStudy(path, {{folder.path("elsewhere/renamed")}}).study;
    EXPECT_EQ(reopened(found).problem->system->matrix->at(1, 1), 4) << "saving keeps the new place";
}

TEST_F(Saved, NeverOpensDamagedOrNewerFilesAsSomethingElse) {
    const Study study = solved(folder.write("m.mtx", smallMatrix));
    save(study);
    const std::string whole = readFile(path);
    for (std::size_t at = 0; at < whole.size(); at += 7) {
        std::string flipped = whole;
        flipped[at] ^= 0x10;
        for (const std::string& damaged : {whole.substr(0, at), flipped}) {
            folder.write("s.residua", damaged);
            if (const std::string message = refusal(); !message.empty())
                EXPECT_NE(message.find("study"), std::string::npos) << message;
            else // only a date or the like was hit
                expectSameFrames(*readStudy(path).study.runs.at(0), *study.runs[0]);
        }
    }
    folder.write("s.residua", whole.substr(0, whole.size() / 2));
    expectRefusal("damaged or cut short");

    const auto saveHeading = [&](std::int64_t version, std::string input) {
        saved::Container container;
        std::string format = "residua-study", writer = "7.1.0";
        container.root()["format"].transfer(format);
        container.root()["version"].transfer(version);
        container.root()["written_by"].transfer(writer);
        container.root()["input"].transfer(input);
        container.root()["a_later_key"]["steps"].transfer(writer);
        std::ofstream file(path, std::ios::binary);
        container.write(file, TaskControl::none());
    };
    saveHeading(3, "poisson2d:2");
    expectRefusal("newer Residua (7.1.0)");
    saveHeading(1, "poisson2d:2");
    EXPECT_EQ(refusal(), "") << "unknown keys are passed over, and missing ones have defaults";
    saveHeading(1, folder.path("m.mtx"));
    expectRefusal("does not hold this file");
}

TEST_F(Saved, AStudyOfVersionOneKeepsItsCurvesIfItsProblemIsAnother) {
    saved::Container container;
    const saved::Node root = container.root();
    const auto put = [](const saved::Node& node, auto value) { node.transfer(value); };
    put(root["format"], std::string("residua-study"));
    put(root["version"], std::int64_t{1});
    put(root["input"], std::string("poisson2d:2"));
    put(root["system"]["rows"], std::int64_t{5});
    const saved::Node run = root["runs"].append();
    put(run["method"], std::string("cg"));
    put(run["iterations"], std::int64_t{3});
    put(run["frames"].append()["iteration"], std::int64_t{3});
    {
        std::ofstream file(path, std::ios::binary);
        container.write(file, TaskControl::none());
    }
    const OpenedStudy opened = readStudy(path);
    EXPECT_NE(opened.loss, "");
    EXPECT_EQ(opened.study.runs.at(0)->iterations, 3);
    EXPECT_TRUE(opened.study.runs[0]->frames.empty());
}

TEST_F(Saved, KeepsTheFieldsOfALargeMatrixThatIsMadeOtherwise) {
    // As if an earlier version had made something else of the same name.
    const auto underName = [](Study study, const char* source) {
        Problem problem = *study.problem;
        Input input = *problem.input;
        input.source = source;
        problem.input = std::make_shared<const Input>(input);
        study.problem = std::make_shared<const Problem>(problem);
        return study;
    };
    for (const char* source : {"convdiff2d:4:1.001", "poisson2d:5"}) {
        const Study study = solved("convdiff2d:4:1", {}, {.mostEmbeddedBytes = 1});
        EXPECT_EQ(reopened(study).problem->system->matrix->values, study.problem->system->matrix->values);
        save(underName(study, source));
        const OpenedStudy opened = readStudy(path);
        EXPECT_NE(opened.loss, "");
        EXPECT_EQ(opened.study.runs.at(0)->history, study.runs[0]->history);
        expectSameFrames(*opened.study.runs[0], *study.runs[0]);
        EXPECT_TRUE(opened.study.problem->lacksMatrix);
        EXPECT_TRUE(opened.study.problem->system->matrix->values.empty());
        EXPECT_THROW(withSetup(opened.study, {}), InputError);
        save(opened.study);
        EXPECT_TRUE(readStudy(path).study.problem->lacksMatrix);
        // A small one is in the file, whatever its name now makes.
        EXPECT_EQ(reopened(underName(solved("convdiff2d:4:1"), source)).problem->system->matrix->values,
                  study.problem->system->matrix->values);
    }

    Study assembled = solved(writeDeck(), {.refinements = 1}, {.mostEmbeddedBytes = 1});
    EXPECT_EQ(reopened(assembled).problem->system->matrix->values, assembled.problem->system->matrix->values);
    Problem other = *assembled.problem;
    other.setup.refinements = 2;
    assembled.problem = std::make_shared<const Problem>(other);
    save(assembled);
    const Study opened = readStudy(path).study;
    EXPECT_TRUE(opened.problem->lacksMatrix);
    EXPECT_EQ(opened.problem->mesh->points, other.mesh->points);
    expectSameFrames(*opened.runs.at(0), *assembled.runs[0]);

    Study graph = studyOf("cycle:6", {.mostEmbeddedBytes = 1});
    graph.decomposition = std::make_shared<const Decomposition>(decompose(graphOf(*graph.problem)));
    save(underName(graph, "path:6"));
    EXPECT_EQ(readStudy(path).study.decomposition, nullptr);
}

} // namespace
} // namespace residua::test
