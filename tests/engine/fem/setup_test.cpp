#include "engine/base/input_error.hpp"
#include "engine/fem/places.hpp"
#include "engine/io/load.hpp"
#include "engine/mesh/measure.hpp"
#include "engine/mesh/refine.hpp"
#include "engine/problem/solution_summary.hpp"
#include "engine/run/race.hpp"
#include "tests/engine/fem/boxes.hpp"
#include "tests/support/files.hpp"

namespace residua::test {
namespace {

using namespace fem;
using enum CellType;

void expectRefusal(const std::function<void()>& work, const std::string& part) {
    try {
        work();
        ADD_FAILURE() << "no error, but expected: " << part;
    } catch (const InputError& error) {
        EXPECT_NE(std::string(error.what()).find(part), std::string::npos) << error.what() << "\nlacks: " << part;
    }
}

const Finding* findingOf(const Problem& problem, const std::string& code) {
    const auto found = std::ranges::find(problem.findings, code, &Finding::code);
    return found == problem.findings.end() ? nullptr : &*found;
}

std::shared_ptr<const Input> matrixInput(Matrix matrix) {
    auto input = std::make_shared<Input>();
    input->source = "matrix";
    input->matrix = std::make_shared<const Matrix>(std::move(matrix));
    return input;
}

std::shared_ptr<const Input> identity(Index rows) {
    std::vector<Matrix::Entry> entries(rows);
    for (Index row = 0; row < rows; ++row)
        entries[row] = {row, row, 1};
    return matrixInput(Matrix::fromEntries(rows, rows, entries));
}

TEST(FemText, AssignmentsSplitAtTheirOwnEqualsSign) {
    const std::vector<std::pair<std::string, Assignment>> cases{
        {"x>=1 ? 2 : y==0", {"", Assignment::all, "x>=1 ? 2 : y==0"}},
        {"hot wall=x<=1", {"hot wall", Assignment::all, "x<=1"}},
        {"@1,-2,3:n=-5", {"@1,-2,3", Assignment::normal, "-5"}},
        {"a=b:y=x!=0", {"a=b", Assignment::y, "x!=0"}},
        {":z=0", {"", Assignment::z, "0"}}};
    for (const auto& [text, assignment] : cases) {
        EXPECT_EQ(parseAssignment(text), assignment) << text;
        EXPECT_EQ(toText(assignment), text);
    }
    EXPECT_EQ(parseAssignment(" left = 1 "), parseAssignment("left=1"));
}

TEST(FemMessages, NameTheFlagAndTheCause) {
    struct Case {
        Physics physics;
        std::string flag, message;
    };
    using enum Physics;
    const std::vector<Case> cases{
        {poisson, "fix top=0", "--fix top=0: the mesh has no boundary \"top\". It has left (1), right (2), sides (3)"},
        {poisson, "source north=1", "no region \"north\". It has west (1), east (2)"},
        {poisson, "source 2*t", "--source 2*t: this is no formula in x, y and z"},
        {poisson, "source sin(x", "this is no formula"},
        {poisson, "fix left", "give it a value, as in left=0"},
        {poisson, "source rnd()", "differ from run to run"},
        {poisson, "fix left=", "the value is missing"},
        {poisson, "fix left=0,5", "write decimals with a point"},
        {poisson, "fix left=1/x", ", 0) the value is not a finite number"},
        {poisson, "source sqrt(x-0.5)", "not a finite number"},
        {poisson, "coefficient east=0", "--coefficient east=0: the coefficient must be positive"},
        {poisson, "coefficient 1e308", "overflow"},
        {poisson, "fix left:x=0", "only elasticity has components"},
        {poisson, "fix @1=0", "@X,Y,Z"},
        {poisson, "velocity 1,0", "--velocity needs --physics convection-diffusion"},
        {poisson, "material steel", "--material needs --physics elasticity"},
        {convectionDiffusion, "velocity 1", "takes 2 values"},
        {elasticity, "material 1,0.5", "below 0.5"},
        {elasticity, "material cheese", "steel, aluminium"},
        {elasticity, "flux right=1", "takes 2 values"},
        {elasticity, "fix left:z=0", "only the components x and y"},
        {elasticity, "fix left:n=0", "x, y or z"}};
    for (const Case& bad : cases)
        expectRefusal([&] { problemOn(boxMesh({quad}, 40), setupOf({bad.flag}, bad.physics)); }, bad.message);

    Mesh roof = boxMesh({quad}, 2);
    roof.points[4][2] = 1;
    expectRefusal([&] { problemOn(roof, setupOf({}, elasticity)); }, "surface in space");
    expectRefusal([] { makeProblem(identity(3), setupOf({"fix left=0"})); }, "--fix applies to a mesh");
}

TEST(FemFindings, TellOfAMeshWithNoFreeNode) {
    const auto problem = problemOn(boxMesh({triangle}, 1));
    EXPECT_TRUE(findingOf(*problem, "no-unknowns"));
    EXPECT_TRUE(problemOn(boxMesh({triangle}, 2))->findings.empty());
}

TEST(FemFindings, LocateFlatAndFoldedCells) {
    Mesh mesh = boxMesh({quad}, 4);
    mesh.cells.add(triangle, std::array{6, 7, 8});
    const auto withFlat = problemOn(mesh, setupOf({"fix left=0"}));
    ASSERT_TRUE(findingOf(*withFlat, "bad-cells"));
    EXPECT_EQ(findingOf(*withFlat, "bad-cells")->where, (std::vector<std::int64_t>{7, 8, 9}));
    EXPECT_EQ(withFlat->system->matrix->values,
              problemOn(boxMesh({quad}, 4), setupOf({"fix left=0"}))->system->matrix->values);

    mesh = boxMesh({quad}, 4);
    std::swap(mesh.cells.nodes[0], mesh.cells.nodes[1]);
    const auto folded = problemOn(mesh);
    ASSERT_TRUE(findingOf(*folded, "bad-cells"));
    EXPECT_EQ(findingOf(*folded, "bad-cells")->where, (std::vector<std::int64_t>{1, 2, 6, 7}));

    for (Point& point : mesh.points)
        point[1] = 0;
    expectRefusal([&] { problemOn(mesh); }, "all its cells are flat");
}

TEST(FemFindings, TellWhatIsNotHeldAndWhatDoesNothing) {
    const auto has = [](const std::string& code, CellType type, const std::vector<std::string>& flags) {
        return findingOf(*problemOn(boxMesh({type}, 3), setupOf(flags, Physics::elasticity)), code) != nullptr;
    };
    EXPECT_TRUE(has("floating-part", quad, {"fix left:x=0"}));
    EXPECT_TRUE(has("floating-part", quad, {"fix left:y=0", "fix @0.5,0:x=0"})) << "it turns about the corner";
    EXPECT_FALSE(has("floating-part", quad, {"fix left:x=0", "fix @0.5,0:y=0"}));
    EXPECT_TRUE(has("floating-part", tetra, {"fix left:x=0", "fix left:y=0"}));
    EXPECT_FALSE(has("floating-part", tetra, {"fix left=0"}));
    EXPECT_TRUE(has("idle-flux", quad, {"fix left=0", "flux left=1,0"}));
    EXPECT_FALSE(has("idle-flux", quad, {"flux left=1,0"}));
}

TEST(FemAssembly, IsTheSameOnAnyNumberOfThreads) {
    const Mesh mesh = boxMesh(allFillings().back(), 12, 0.15);
    const ProblemSetup setup = setupOf({"source x,y*z,1", "material 1+x,0.3", "fix left=y,0,0"}, Physics::elasticity);
    setHostThreads(1);
    const auto one = problemOn(mesh, setup);
    setHostThreads(3);
    const auto three = problemOn(mesh, setup);
    setHostThreads(0);
    EXPECT_TRUE(one->system->matrix->columns == three->system->matrix->columns);
    EXPECT_TRUE(one->system->matrix->values == three->system->matrix->values);
    EXPECT_TRUE(one->system->rhs == three->system->rhs);
}

TEST(FemAssembly, CanBeCancelledAtEachStage) {
    struct Canceller : TaskControl {
        std::string_view at;
        void report(std::string_view stage, double) override {
            if (stage == at)
                throw Cancelled();
        }
    } control;
    ProblemSetup setup;
    setup.refinements = 1;
    for (const char* stage : {"Refining", "Measuring cells", "Finding the boundary", "Assembling"}) {
        control.at = stage;
        EXPECT_THROW(problemOn(boxMesh({tetra}, 2), setup, control), Cancelled) << stage;
    }
}

TEST(FemElasticity, RigidBodyModesCostNoEnergy) {
    for (const Filling& filling : allFillings()) {
        const auto problem = problemOn(boxMesh(filling, 4, 0.15), setupOf({"flux :x=0"}, Physics::elasticity));
        const NearNullSpace& space = problem->system->nearNullSpace;
        ASSERT_EQ(space.modes, problem->mesh->dim == 2 ? 3 : 6);
        ASSERT_EQ(std::ssize(space.nodeStart), problem->mesh->nodes() + 1);
        for (int mode = 0; mode < space.modes; ++mode) {
            double size = 0, force = 0;
            for (Index row = 0; row < problem->system->matrix->rows; ++row) {
                double sum = 0;
                problem->system->matrix->forEachInRow(
                    row, [&](Index column, double a) { sum += a * space.values[column * space.modes + mode]; });
                force += std::abs(sum);
                size += std::abs(space.values[row * space.modes + mode]);
            }
            EXPECT_LT(force, 1e-13 * size) << nameOf(filling) << mode;
        }
    }
}

// The counts are those of SciPy's CG to 1e-8, preconditioned by PyAMG 5.3.0's smoothed_aggregation_solver with its
// defaults, on the same matrices in blocks of a node and with the same rigid-body modes.
TEST(FemElasticity, MultigridTakesAtMostTwicePyAmgsIterations) {
    const auto sample = [](const std::string& name) {
        return *loadInput(sourcePath("resources/samples/" + name))->mesh;
    };
    struct Case {
        Mesh mesh;
        int refinements;
        std::vector<std::string> flags;
        std::int64_t pyAmg;
    };
    const std::vector<Case> cases{{sample("bracket.msh"), 0, {"fix bolts=0", "flux bore:x=1"}, 38},
                                  {sample("plate.msh"), 1, {"fix left=0", "flux right:y=-1"}, 29},
                                  {boxMesh({hexahedron}, 16, 0.1), 0, {"fix left=0", "source 0,0,-1"}, 12}};
    RunRequest request;
    request.solver = "cg+amg";
    request.device = Device::cpu();
    for (const Case& known : cases) {
        ProblemSetup setup = setupOf(known.flags, Physics::elasticity);
        setup.refinements = known.refinements;
        const auto run = race(*problemOn(known.mesh, setup), {&request, 1}).front();
        EXPECT_LE(run->residual, 1e-8) << known.flags.back();
        EXPECT_LE(run->iterations, 2 * known.pyAmg) << known.flags.back();
        RecordProperty("against_" + std::to_string(known.pyAmg), run->iterations);
    }
}

TEST(FemRefinement, KeepsMeasuresAndLeavesNoCracks) {
    for (const Filling& filling : allFillings()) {
        SCOPED_TRACE(nameOf(filling));
        const auto coarse = std::make_shared<const Mesh>(boxMesh(filling, 4, 0.15));
        const auto fine = refine(coarse, 2, 1);
        const Index growth = coarse->dim == 2 ? 4 : 16;
        const CellSurvey survey = surveyCells(*fine);
        EXPECT_NEAR(survey.measure, 1, 1e-11);
        EXPECT_GT(std::ranges::min(survey.weights), 0);
        EXPECT_EQ(outerFacets(*fine).size(), growth * outerFacets(*coarse).size());
        EXPECT_EQ(fine->boundaries[1].facets.size(), growth * coarse->boundaries[1].facets.size());
        EXPECT_EQ(fine->nodeIds.back(), fine->nodes());
    }
    for (const int times : {12, 2'000'000'000})
        expectRefusal([&] { refine(std::make_shared<const Mesh>(boxMesh({tetra}, 2)), times, 1); }, "the limit");
}

TEST(FemFaces, GrowToTheirSharpEdges) {
    const auto bracket = loadInput(sourcePath("resources/samples/bracket.msh"))->mesh;
    const Places solid(*bracket);
    EXPECT_EQ(solid.placeAt({20, 3, 0}), "base");
    EXPECT_EQ(solid.placeAt({13, 12, 76}), "bore");
    EXPECT_EQ(solid.placeAt({56.00001, 23, 9}), "@56,23,9") << "one of four bolt holes";

    const auto plate = loadInput(sourcePath("resources/samples/plate.msh"))->mesh;
    EXPECT_EQ(Places(*plate).placeAt({0.62, 0.76, 0}), "bore");

    Mesh shell = boxMesh({hexahedron}, 4);
    shell.cells = outerFacets(shell);
    shell.dim = 2;
    EXPECT_EQ(Places(shell).facets("@0.4,0.6,1", "").size(), 16);

    Mesh sheet = boxMesh({quad}, 4);
    for (Point& point : sheet.points)
        point[2] = point[0];
    EXPECT_EQ(Places(sheet).placeAt({0.99, 0.4, 0.99}), "right");
    EXPECT_EQ(Places(sheet).facets("@0.6,0.4,0.6", "").size(), 16);
}

/// Four triangles in the unit square, with nodes 10, 20, 30, 40 at its corners and 50 in the middle.
std::string writeSquare(const ScratchFolder& folder) {
    return folder.write("square.msh", "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n5\n10 0 0 0\n20 1 0 0\n30 1 1 0\n"
                                      "40 0 1 0\n50 0.5 0.5 0\n$EndNodes\n$Elements\n4\n1 2 2 1 1 10 20 50\n"
                                      "2 2 2 1 1 20 30 50\n3 2 2 1 1 30 40 50\n4 2 2 1 1 40 10 50\n$EndElements\n");
}

TEST(MatrixOnMesh, PlacesItsRowsInEachOrder) {
    const ScratchFolder folder;
    ProblemSetup setup;
    setup.mesh = writeSquare(folder);
    using Rows = std::vector<Index>;
    const auto rowsOf = [&](Index rows) { return makeProblem(identity(rows), setup)->dofs.fields[0].nodes.unknownOf; };
    const auto modesOf = [&](Index rows) { return makeProblem(identity(rows), setup)->system->nearNullSpace.modes; };
    EXPECT_EQ(rowsOf(5), (Rows{0, 1, 2, 3, 4}));
    EXPECT_EQ(rowsOf(1), (Rows{-1, -1, -1, -1, 0}));
    EXPECT_EQ(rowsOf(10), (Rows{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}));
    EXPECT_EQ(modesOf(10), 3);
    EXPECT_EQ(modesOf(15), 3); // the translations
    expectRefusal([&] { rowsOf(7); }, "the matrix has 7 rows, but the mesh has 5 nodes");
    EXPECT_NEAR(summarise(*makeProblem(identity(5), setup), std::vector<double>(5, 3)).integral.value(), 3, 1e-14);

    setup.unknownOrder = UnknownOrder::blocks;
    EXPECT_EQ(rowsOf(10), (Rows{0, 5, 1, 6, 2, 7, 3, 8, 4, 9}));
    EXPECT_EQ(modesOf(10), 0);

    setup.nodeIndex = folder.write("index.txt", "50\n50\n20\n20\n");
    EXPECT_EQ(rowsOf(4), (Rows{-1, -1, 2, 3, -1, -1, -1, -1, 0, 1}));
    EXPECT_EQ(modesOf(4), 3);
    expectRefusal([&] { rowsOf(5); }, "it lists 4 nodes, but the matrix has 5 rows");
    setup.nodeIndex = folder.write("wrong.txt", "50\n3\n");
    expectRefusal([&] { rowsOf(2); }, "entry 2 is 3");
}

TEST(MakeProblem, TakesVectorsOfTheRightSize) {
    const ScratchFolder folder;
    ProblemSetup setup;
    EXPECT_EQ(makeProblem(identity(2), setup)->system->rhs, (std::vector{1.0, 1.0}));
    setup.rhs = folder.write("b.txt", "1\n2\n3\n");
    EXPECT_EQ(makeProblem(identity(3), setup)->system->rhs, (std::vector{1.0, 2.0, 3.0}));
    expectRefusal([&] { makeProblem(identity(4), setup); }, "it holds 3 values, but the matrix has 4 rows");

    setup.rhs = "ones";
    setup.start = folder.write("nodal.txt", "1\n2\n3\n4\n5\n");
    const auto onMesh = makeProblem(loadInput(writeSquare(folder)), setup);
    EXPECT_EQ(onMesh->system->rhs, std::vector{1.0});
    EXPECT_EQ(onMesh->system->start, std::vector{5.0});
}

TEST(SolutionSummary, CoversFixedValuesAndSurvivesExtremes) {
    const auto problem = makeProblem(identity(2));
    EXPECT_DOUBLE_EQ(summarise(*problem, std::vector{3e200, -4e200}).norm, 5e200);
    EXPECT_DOUBLE_EQ(summarise(*problem, std::vector{3e-200, -4e-200}).norm, 5e-200);
    EXPECT_TRUE(std::isnan(summarise(*problem, std::vector{1.0, std::nan("")}).max));

    const auto moved = problemOn(boxMesh({quad}, 2), setupOf({"fix 3,4"}, Physics::elasticity));
    const SolutionSummary summary = summarise(*moved, std::vector{3.0, 4.0});
    EXPECT_DOUBLE_EQ(summary.norm, 15);
    EXPECT_DOUBLE_EQ(summary.max, 5);
    EXPECT_NEAR(summary.integral.value(), 5, 1e-13);
}

std::shared_ptr<const Mesh> layoutOf(Matrix matrix) {
    ProblemSetup setup;
    setup.layOutMatrix = true;
    return makeProblem(matrixInput(std::move(matrix)), setup)->mesh;
}

TEST(MatrixLayout, RecoversTheShapeOfAGrid) {
    const auto square = layoutOf(*loadInput("poisson2d:30")->matrix);
    EXPECT_EQ(square->cells.size(), 2 * 30 * 29);
    EXPECT_EQ(spaceDimOf(*square), 2);
    const auto distance = [&](Index a, Index b) { return length(square->points[a] - square->points[b]); };
    EXPECT_NEAR(distance(0, 899) / distance(0, 29), std::sqrt(2), 0.15);
    EXPECT_NEAR(distance(0, 29), 29, 6);
    EXPECT_EQ(spaceDimOf(*layoutOf(*loadInput("poisson3d:10")->matrix)), 3);
}

TEST(MatrixLayout, GivesEachRowAPlaceOfItsOwn) {
    std::vector<Matrix::Entry> starAndScraps{{200, 201, 1}, {203, 202, 1}, {203, 204, 1}};
    for (Index leaf = 1; leaf < 200; ++leaf)
        starAndScraps.push_back({0, leaf, 1});
    for (const Matrix& matrix :
         {Matrix::fromEntries(210, 210, starAndScraps), *loadInput("dense:60")->matrix, *identity(1)->matrix}) {
        const auto mesh = layoutOf(matrix);
        const CellsAtNodes linesAt(mesh->cells, mesh->nodes());
        ASSERT_EQ(mesh->nodes(), matrix.rows);
        double closest = 1;
        for (Index a = 0; a < mesh->nodes(); ++a) {
            EXPECT_FALSE(linesAt[a].empty());
            EXPECT_TRUE(std::isfinite(length(mesh->points[a])));
            for (Index b = 0; b < a; ++b)
                closest = std::min(closest, length(mesh->points[a] - mesh->points[b]));
        }
        EXPECT_GT(closest, 1e-4);
    }
}

} // namespace
} // namespace residua::test
