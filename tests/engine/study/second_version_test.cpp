// What a study holds since format version 2: its problems as they were made, and any number of systems.

#include "engine/io/matrix_market_writer.hpp"
#include "engine/problem/make_problem.hpp"
#include "engine/report/matrix_summary.hpp"
#include "engine/report/solve_data.hpp"
#include "engine/run/race.hpp"
#include "engine/study/study_file.hpp"
#include "engine/study/systems.hpp"
#include "tests/engine/io/loading.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace residua::test {
namespace {

class SecondVersion : public testing::Test {
protected:
    void save(const Study& study) const {
        std::ofstream file(path, std::ios::binary);
        writeStudy(study, file, path);
    }
    Study reopened(const Study& study, const ReadOptions& options = {}) const {
        save(study);
        const OpenedStudy opened = readStudy(path, options);
        EXPECT_EQ(opened.loss, "");
        return opened.study;
    }
    static Study changed(Study study, const std::function<void(Problem&)>& change) {
        Problem problem = *study.problem;
        change(problem);
        study.problem = std::make_shared<const Problem>(problem);
        return study;
    }
    static Runs runsOf(const Problem& problem) {
        const RunRequest request{.solver = "cg"};
        return race(problem, {&request, 1});
    }
    /// diag(2, 4), with the right-hand sides (1, 1), (2, 8) and (6, 4).
    Study threeRightSides() const {
        Study study = changed(withSetup(studyOf(folder.write("a.txt", "2 0\n0 4\n"), {{.as = "dense"}}), {}),
                              [](Problem& problem) { problem.furtherRhs = {{2, 8}, {6, 4}}; });
        setSystems(study, systemsFor(study.problem, study.origin), 0);
        return study;
    }

    ScratchFolder folder;
    std::string path = folder.path("s.residua");
};

TEST_F(SecondVersion, EveryInputComesBackAsItWasRead) {
    int count = 0;
    for (const char* kind : {"formats/matrices", "formats/meshes", "formats/graphs"}) {
        for (const std::string& sample : samplesIn(kind)) {
            if (!canRead(sample))
                continue;
            const Study before = withSetup(studyOf(sample, {{.preferred = InputKind::matrix}}), {}),
                        after = reopened(before);
            EXPECT_EQ(contentOf(*after.problem->input), contentOf(*before.problem->input)) << sample;
            EXPECT_EQ(after.problem->input->notes, before.problem->input->notes) << sample;
            EXPECT_EQ(after.problem->findings.size(), before.problem->findings.size()) << sample;
            ++count;
        }
    }
    EXPECT_GT(count, 20);
}

TEST_F(SecondVersion, KeepsAProblemThatNoReaderWouldMake) {
    const Study before = changed(withSetup(studyOf("poisson2d:2", {}), {}), [](Problem& problem) {
        Mesh mesh{.dim = 1, .points = {{0, 0, 0}, {1, 2, 3}}, .nodeIds = {7, 9}};
        mesh.cells.add(CellType::line, std::array{0, 1});
        problem.mesh = std::make_shared<const Mesh>(mesh);
        const NodeMap velocity{2, {0, 1, 2, -1}, {0, 0, 0, 5}, {0.5, 0.5}}, pressure{1, {-1, 3}, {0, 0}, {}};
        problem.dofs = {DofMap::Places::coordinates, {{"u", velocity, problem.mesh}, {"p", pressure, {}}}};
        problem.system->fieldOf = {0, 0, 0, 1};
        problem.system->start = {4, 3, 2, 1};
        problem.system->nearNullSpace = {1, {1, 1, 1, 0}, {0, 2, 4}};
        problem.setup.blockSize = 2;
        problem.findings = {{"singular", Severity::warning, "m", "r", {8}, {3}, {1}, {{"l", "gmres"}}, {0, 0, 0, 1}}};
    });
    const Study study = reopened(before);
    const Problem& after = *study.problem;
    EXPECT_EQ(after.setup, before.problem->setup);
    EXPECT_EQ(after.mesh->points.at(1), (Point{1, 2, 3}));
    EXPECT_EQ(after.dofs.places, DofMap::Places::coordinates);
    const DofField& velocity = after.dofs.fields.at(0);
    EXPECT_EQ(velocity.name + after.dofs.fields.at(1).name, "up");
    EXPECT_EQ(velocity.mesh, after.mesh);
    EXPECT_EQ(velocity.nodes.solutionAtNodes(after.system->start), (std::vector<double>{4, 3, 2, 5}));
    EXPECT_EQ(after.system->fieldOf, before.problem->system->fieldOf);
    EXPECT_EQ(after.system->nearNullSpace.nodeStart, (std::vector{0, 2, 4}));
    EXPECT_EQ(after.findings.at(0).nullVector.at(3), 1);
    EXPECT_EQ(after.findings[0].runs.at(0).method, "gmres");
    EXPECT_EQ(after.facts.nonZeros, 12);
}

TEST_F(SecondVersion, RefusesArraysThatDoNotFit) {
    const Study whole = withSetup(studyOf(sourcePath("resources/samples/bracket.msh"), {}), {});
    const auto ofMatrix = [](void (*change)(Matrix&)) {
        return [change](Problem& problem) {
            Matrix matrix = *problem.system->matrix;
            change(matrix);
            problem.system->matrix = std::make_shared<const Matrix>(matrix);
        };
    };
    const auto ofMesh = [](void (*change)(Mesh&)) {
        return [change](Problem& problem) {
            Mesh mesh = *problem.mesh;
            change(mesh);
            problem.mesh = std::make_shared<const Mesh>(mesh);
        };
    };
    const std::pair<std::function<void(Problem&)>, const char*> cases[] = {
        {ofMatrix([](Matrix& a) { a.columns.back() = a.cols; }), "matrices/0 has an index out of range"},
        {ofMatrix([](Matrix& a) { a.columns[1] = a.columns[0]; }), "indices out of order"},
        {ofMatrix([](Matrix& a) { a.rowStart[1] = -1; }), "do not start in order"},
        {ofMatrix([](Matrix& a) { a.values.pop_back(); }), "do not fit its size"},
        {ofMatrix([](Matrix& a) { a.values[0] = NAN; }), "not finite"},
        {ofMesh([](Mesh& mesh) { mesh.cells.nodes[0] = mesh.nodes(); }), "names a node that there is not"},
        {ofMesh([](Mesh& mesh) { mesh.cells.types[0] = CellType::hexahedron; }), "wrong number of corners"},
        {ofMesh([](Mesh& mesh) { mesh.nodeIds.pop_back(); }), "does not number each point"},
        {ofMesh([](Mesh& mesh) { mesh.regions.push_back({"r", 1, {-1}}); }), "names a cell that there is not"},
        {[](Problem& problem) { problem.system->rhs.pop_back(); }, "a right-hand side for each row"},
        {[](Problem& problem) { problem.dofs.fields[0].nodes.unknownOf[0] = 1 << 30; }, "an unknown that there is not"},
        {[](Problem& problem) { problem.dofs.fields[0].nodes.fixedValues.clear(); }, "does not describe each node"},
        {[](Problem& problem) { problem.mesh = nullptr; }, "lacks its mesh"},
        {[](Problem& problem) { problem.findings.push_back({.rows = {-1}}); }, "a place that there is not"},
    };
    for (const auto& [damage, words] : cases) {
        save(changed(whole, damage));
        EXPECT_THAT([&] { readStudy(path); }, testing::ThrowsMessage<InputError>(testing::HasSubstr(words)));
    }
}

TEST_F(SecondVersion, ANameInASetUpDoesNotReachTheReadersFiles) {
    const std::string secret = std::filesystem::relative(folder.write("secret.txt", "1\n2\n3\n4\n"));
    const Study study = reopened(
        changed(withSetup(studyOf("poisson2d:2", {}), {}), [&](Problem& problem) { problem.setup.rhs = secret; }));
    EXPECT_THAT([&] { withSetup(study, study.problem->setup); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("does not hold this file")));
}

TEST_F(SecondVersion, SystemsShareWhatTheySharedAndKeepTheSelection) {
    Study before = threeRightSides();
    addSystem(before, withSetup(studyOf("poisson2d:3", {}), {}));
    selectSystem(before, 1);
    before.runs = runsOf(*before.problem);

    const Study after = reopened(before, {.layOutMatrix = true});
    const auto systems = systemsOf(after);
    ASSERT_EQ(systems.size(), 4U);
    EXPECT_EQ(after.name, "Right side 2");
    EXPECT_NEAR(after.runs.at(0)->frames.back()->solution.at(1), 2, 1e-12);
    EXPECT_TRUE(systems[0]->runs.empty());
    EXPECT_EQ(systems[2]->problem->system->rhs, (std::vector<double>{6, 4}));
    EXPECT_EQ(systems[2]->problem->input, after.problem->input);
    EXPECT_EQ(systems[2]->problem->system->matrix, after.problem->input->matrix);
    ASSERT_NE(after.problem->mesh, nullptr);
    EXPECT_EQ(systems[2]->problem->mesh, after.problem->mesh);

    // A change of set-up replaces those that were made together.
    const Study ones = withSetup(after, {.rhs = "ones"});
    ASSERT_EQ(systemCount(ones), 2U);
    EXPECT_EQ(ones.later.at(0).problem, systems[3]->problem);
}

TEST_F(SecondVersion, TheSolutionHasAColumnForEachRightSide) {
    Study study = threeRightSides();
    for (const std::size_t index : {0, 1}) {
        selectSystem(study, index);
        study.runs = runsOf(*study.problem);
    }
    std::stringstream text;
    writeSolution(study, text);
    std::vector<double> numbers;
    text.ignore(100, '\n');
    for (std::string word; text >> word;)
        numbers.push_back(std::stod(word));
    EXPECT_THAT(numbers, testing::Pointwise(testing::NanSensitiveDoubleNear(1e-12),
                                            std::vector<double>{2, 3, 0.5, 0.25, 1, 2, NAN, NAN}));
}

TEST_F(SecondVersion, HoldsTenThousandSystems) {
    Study first = threeRightSides(), study;
    first.runs = runsOf(*first.problem);
    for (int k = 0; k < 10'000; ++k) {
        StudySystem system = changed(first, [k](Problem& problem) { problem.system->rhs[0] = k; });
        addSystem(study, std::move(system));
    }
    EXPECT_EQ(reopened(study).later.at(9998).problem->system->rhs.at(0), 9999);
}

TEST_F(SecondVersion, TheStudyOfThisVersionStillOpens) {
    // A deck with an included file, held at 0 on the left and at 2 on the right, with no source: u = x.
    const OpenedStudy opened = readStudy(sourcePath("tests/data/studies/v2-deck.residua"));
    EXPECT_EQ(opened.loss, "");
    const Problem& problem = *opened.study.problem;
    const auto u = problem.dofs.fields[0].nodes.solutionAtNodes(opened.study.runs.at(0)->frames.back()->solution);
    ASSERT_EQ(u.size(), 25U);
    for (std::size_t node = 0; node < u.size(); ++node)
        EXPECT_NEAR(u[node], problem.mesh->points[node][0], 1e-6);
    EXPECT_EQ(opened.study.decomposition->components->count(), 1);
    EXPECT_EQ(withSetup(opened.study, problem.setup).problem->system->rhs.size(), 15U);
}

TEST_F(SecondVersion, AComplexMatrixIsSavedCountedAndWrittenAsComplex) {
    // [2i, 3+4i; 3+4i, 0]
    std::vector<Matrix::Entry> entries{{0, 1, -2}, {1, 0, 2}};
    for (const auto& [i, j] : {std::pair{0, 2}, {2, 0}})
        entries.insert(entries.end(), {{i, j, 3}, {i, j + 1, -4}, {i + 1, j, 4}, {i + 1, j + 1, 3}});
    Matrix matrix = Matrix::fromEntries(4, 4, entries);
    matrix.isComplex = true;
    const Input input{.matrix = std::make_shared<const Matrix>(matrix), .rhs = {1, 2, 3, 4}};
    const Study study = reopened({{.problem = makeProblem(std::make_shared<const Input>(input))}});

    const MatrixSummary summary = matrixSummaryOf(*study.problem);
    EXPECT_EQ(std::tie(summary.rows, summary.nonZeros, summary.zeroDiagonals), std::tuple(2, 3, 1));
    EXPECT_TRUE(summary.symmetric && !summary.hermitian);
    EXPECT_NEAR(summary.frobenius, std::sqrt(4 + 2 * 25), 1e-12);
    std::ostringstream text;
    writeMatrixMarket(text, *study.problem->system->matrix);
    writeMatrixMarket(text, {&input.rhs, 1}, true);
    EXPECT_EQ(text.str(), "%%MatrixMarket matrix coordinate complex general\n2 2 3\n1 1 0 2\n1 2 3 4\n2 1 3 4\n"
                          "%%MatrixMarket matrix array complex general\n2 1\n1 2\n3 4\n");
}

} // namespace
} // namespace residua::test
