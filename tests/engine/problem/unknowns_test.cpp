// The fields, nodes, places and modes of a bare matrix.

#include "engine/base/input_error.hpp"
#include "engine/components/decomposition.hpp"
#include "engine/io/load.hpp"
#include "engine/mesh/point_cloud.hpp"
#include "engine/problem/solution_summary.hpp"
#include "engine/report/command_text.hpp"
#include "engine/report/field_files.hpp"
#include "engine/run/race.hpp"
#include "engine/study/fields.hpp"
#include "kernels/sparse/real_equivalent.hpp"
#include "tests/engine/problem/mixed_systems.hpp"

#include <gmock/gmock.h>

namespace residua::test {
namespace {

using namespace fem;
using enum CellType;
using testing::HasSubstr;

auto isRefusedFor(const std::string& words) {
    return testing::ThrowsMessage<InputError>(HasSubstr(words));
}

std::vector<int> componentCounts(const Problem& problem) {
    std::vector<int> counts;
    counts.reserve(problem.dofs.fields.size());
    for (const DofField& field : problem.dofs.fields)
        counts.push_back(field.nodes.components);
    return counts;
}

auto notesOnUnknowns(const Problem& problem) {
    return std::ranges::count(problem.findings, "unknowns", &Finding::code);
}

/// The place of each unknown of an assembled problem.
std::vector<Point> placesOfRows(const Problem& problem) {
    std::vector<Point> places(problem.system->matrix->rows);
    for (Index node = 0; node < nodeCount(problem); ++node)
        for (const Index row : rowsAtNodes(problem, {&node, 1}))
            places[row] = meshOfNodes(problem).points[node];
    return places;
}

void expectPlaces(const Problem& problem, const std::vector<Point>& wanted) {
    const std::vector<Point> found = placesOfRows(problem);
    for (std::size_t row = 0; row < wanted.size(); ++row)
        ASSERT_LT(length(found[row] - wanted[row]), 1e-12) << row;
}

TEST(BlockSize, IsFoundInElasticityAndInNoScalarProblem) {
    for (const Filling& filling : allFillings())
        for (const double jitter : {0.0, 0.2})
            for (const Index slices : {5, 6, 7}) {
                const Mesh mesh = boxMesh(filling, slices, jitter);
                SCOPED_TRACE(fmt::format("{}{} {}", nameOf(filling), jitter, slices));
                const auto scalar = problemOfMatrix(*problemOn(mesh)->system->matrix);
                EXPECT_EQ(componentCounts(*scalar), std::vector{1});
                EXPECT_EQ(scalar->system->nearNullSpace.modes, 0);
                const auto solid = problemOfMatrix(*problemOn(mesh, {.physics = Physics::elasticity})->system->matrix);
                EXPECT_EQ(componentCounts(*solid), std::vector{mesh.dim});
                EXPECT_EQ(solid->system->nearNullSpace.modes, mesh.dim);
                EXPECT_EQ(notesOnUnknowns(*solid), 1);
            }
}

TEST(BlockSize, IsNotFoundInTheCorpus) {
    REQUIRE_CORPUS();
    for (const TableRow& row : readTable(corpusPath("matrices.tsv"))) {
        if (const std::string& file = row.at("file"); file != "matrices/young1c.mtx") {
            EXPECT_THAT(componentCounts(*makeProblem(loadInput(corpusPath(file)))), testing::Each(1)) << file;
        }
    }
}

TEST(BlockSize, WhatIsGivenWinsAndIsNotAnnounced) {
    const Matrix solid = *problemOn(boxMesh({quad}, 7, 0.2), {.physics = Physics::elasticity})->system->matrix;
    EXPECT_EQ(problemOfMatrix(solid, {.blockSize = 1})->system->nearNullSpace.modes, 0);
    const auto problem = problemOfMatrix(solid, {.blockSize = 3});
    const NearNullSpace& space = problem->system->nearNullSpace;
    EXPECT_EQ(notesOnUnknowns(*problem), 0);
    EXPECT_EQ(space.nodeStart.size(), 25);
    EXPECT_THAT(std::span(space.values).subspan(9, 9), testing::ElementsAre(1, 0, 0, 0, 1, 0, 0, 0, 1));
    EXPECT_THAT([&] { problemOfMatrix(solid, {.blockSize = 5}); }, isRefusedFor("has 72 rows, which is no multiple"));
}

TEST(SaddlePoint, IsSplitAndItsPrimalBlockHasNodes) {
    for (const CellType type : {triangle, tetra}) {
        const MixedSystem mixed(boxMesh({type}, 3, 0.2));
        const auto problem = problemOfMatrix(mixed.matrix, {.layOutMatrix = true});
        const LinearSystem& system = *problem->system;
        const int dim = mixed.mesh.dim;
        ASSERT_EQ(componentCounts(*problem), (std::vector{dim, 1}));
        EXPECT_EQ(problem->dofs.fields[1].name, "multiplier");
        EXPECT_EQ(std::ranges::find(system.fieldOf, 1) - system.fieldOf.begin(), mixed.primal);
        ASSERT_EQ(system.nearNullSpace.modes, dim);
        EXPECT_EQ(system.nearNullSpace.nodeStart.size(), mixed.primal / dim + mixed.mesh.nodes() + 1);
        EXPECT_EQ(system.nearNullSpace.values[std::int64_t{mixed.primal} * dim], 1);
        EXPECT_EQ(nodeCount(*problem), mixed.primal / dim + mixed.mesh.nodes());
        EXPECT_FALSE(isPointCloud(*meshOfField(*problem, 0)));
        EXPECT_TRUE(isPointCloud(*meshOfField(*problem, 1)));
    }
}

TEST(SaddlePoint, NeedsConstraintsThatAreNotCoupledOrHaveTheOtherSign) {
    const auto fieldsOf = [](std::vector<double> values) {
        return problemOfMatrix(Matrix::dense(4, 4, std::move(values)))->system->fieldOf;
    };
    using Fields = std::vector<std::uint8_t>;
    EXPECT_EQ(fieldsOf({2, 1, 0, 0, 1, 0, 1, 0, 0, 1, 2, 1, 0, 0, 1, 0}), (Fields{0, 1, 0, 1}));
    EXPECT_EQ(fieldsOf({2, 0, 1, 0, 0, 2, 0, 1, 1, 0, -1, 1, 0, 1, 1, -1}), (Fields{0, 0, 1, 1}));
    EXPECT_EQ(fieldsOf({-2, 0, 0, 1, 0, -2, 0, 1, 0, 0, -2, 1, 1, 1, 1, 3}), (Fields{0, 0, 0, 1}));
    EXPECT_EQ(fieldsOf({2, 0, 1, 0, 0, 2, 0, 1, 1, 0, 0, 1, 0, 1, 1, 0}), Fields());    // coupled zeros
    EXPECT_EQ(fieldsOf({2, 0, 5, 0, 0, 2, 0, 1, 1, 0, -1, 1, 0, 1, 1, -1}), Fields());  // not symmetric
    EXPECT_EQ(fieldsOf({-2, 1, 0, 0, 1, -2, 1, 0, 0, 1, -2, 0, 0, 0, 0, 1}), Fields()); // a fixed value
    EXPECT_EQ(fieldsOf({2, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}), Fields());    // over half
}

TEST(SaddlePoint, OfAComplexMatrixHasZerosInBothParts) {
    const Matrix coupling = Matrix::dense(3, 3, {0, 1, 1, 1, 2, 1, 1, 1, 0});
    const auto withImaginary = [&](double first, double last) {
        return problemOfMatrix(realEquivalent(coupling, Matrix::dense(3, 3, {first, 0, 0, 0, 1, 0, 0, 0, last})));
    };
    const auto saddle = withImaginary(3, 0);
    EXPECT_EQ(saddle->system->fieldOf, (std::vector<std::uint8_t>{0, 0, 0, 0, 1, 1}));
    const auto finding = std::ranges::find(saddle->findings, "saddle-point", &Finding::code);
    ASSERT_NE(finding, saddle->findings.end());
    EXPECT_THAT(finding->where, testing::ElementsAre(3));
    EXPECT_TRUE(withImaginary(3, 4)->system->fieldOf.empty());
}

TEST(UnknownFiles, GiveFieldsAndModes) {
    const ScratchFolder folder;
    const Matrix matrix = Matrix::dense(4, 4, {2, 1, 0, 0, 1, 0, 1, 0, 0, 1, 2, 1, 0, 0, 1, 0});
    const ProblemSetup setup{.fields = folder.write("f.txt", "7 7 3 3\n"),
                             .modes = folder.write("m.csv", "1,2\n3,4\n5,6\n7,8\n"),
                             .blockSize = 2};
    const auto problem = problemOfMatrix(matrix, setup);
    EXPECT_EQ(problem->system->fieldOf, (std::vector<std::uint8_t>{1, 1, 0, 0}));
    EXPECT_EQ(problem->dofs.fields[0].name, "field 3");
    EXPECT_EQ(problem->system->nearNullSpace.values, (std::vector<double>{1, 2, 3, 4, 5, 6, 7, 8}));
    EXPECT_EQ(problem->system->nearNullSpace.nodeStart, (std::vector<Index>{0, 1, 2, 4}));
    EXPECT_EQ(notesOnUnknowns(*problem), 0);
    EXPECT_EQ(problemArguments("a", {}, {.fields = "f", .coordinates = "c", .modes = "m", .blockSize = 2}),
              "a --fields f --coordinates c --modes m --block-size 2");
    EXPECT_TRUE(problemOfMatrix(matrix, {.fields = folder.write("one.txt", "0\n0\n0\n0\n")})->system->fieldOf.empty());
}

TEST(UnknownFiles, OfTheWrongShapeAreRefused) {
    const ScratchFolder folder;
    const auto refuses = [&](std::string ProblemSetup::* file, const std::string& text, const std::string& words) {
        ProblemSetup setup;
        setup.*file = folder.write("bad.txt", text);
        EXPECT_THAT([&] { makeProblem(loadInput("poisson2d:5"), setup); }, isRefusedFor(words));
    };
    const auto lines = [](const char* format) {
        std::string text;
        for (int row = 0; row < 25; ++row)
            text += fmt::format(fmt::runtime(format), row) + "\n";
        return text;
    };
    refuses(&ProblemSetup::fields, "0\n1\n",
            "it has 2 rows of 1 number, but --fields needs a row for each of the matrix's 25");
    refuses(&ProblemSetup::fields, lines("{}"), "more than 16 fields");
    refuses(&ProblemSetup::fields, lines("{}.5"), "entry 1 is 0.5");
    refuses(&ProblemSetup::coordinates, lines("{} 1 2 3"), "--coordinates takes 1 to 3");
    refuses(&ProblemSetup::modes, lines("0 0"), "holds no mode");
    EXPECT_THAT([] { problemOn(boxMesh({quad}, 2), {.blockSize = 2}); }, isRefusedFor("applies to a matrix"));
    EXPECT_THAT([] { problemOfMatrix(Matrix::dense(1, 2, {1, 2}), {.blockSize = 1}); }, isRefusedFor("square"));
}

TEST(Coordinates, GiveTheRigidMotionsThatAFreeBodyDoesNotResist) {
    const ScratchFolder folder;
    for (const CellType type : {triangle, hexahedron}) {
        const Mesh mesh = boxMesh({type}, 4, 0.2);
        const auto assembled = problemOn(mesh, setupOf({"fix left=0"}, Physics::elasticity));
        const Matrix& matrix = *assembled->system->matrix;
        const std::vector<Point> places = placesOfRows(*assembled);
        const auto problem = problemOfMatrix(matrix, {.coordinates = folder.write("x.txt", pointsText(places, 3))});
        const NearNullSpace& space = problem->system->nearNullSpace;
        ASSERT_EQ(space.modes, mesh.dim == 2 ? 3 : 6);
        expectPlaces(*problem, places);
        for (Index row = 0; row < matrix.rows; ++row)
            for (int mode = 0; mode < space.modes && places[row][0] > 0.4; ++mode) { // away from the held side
                double force = 0;
                matrix.forEachInRow(row, [&](Index k, double a) { force += a * space.values[k * space.modes + mode]; });
                ASSERT_NEAR(force, 0, 1e-12);
            }
    }
}

TEST(Coordinates, AFewRowsAtOnePlaceStayScalar) {
    const ScratchFolder folder;
    const auto problem = problemOfMatrix(*loadInput("poisson2d:3")->matrix,
                                         {.coordinates = folder.write("x.txt", "0\n1\n2\n3\n4\n4\n5\n6\n7\n")});
    EXPECT_EQ(componentCounts(*problem), std::vector{1});
    EXPECT_EQ(nodeCount(*problem), 9);
}

TEST(Coordinates, MatchQuadraticAndLinearFieldsToAMeshInAnotherOrder) {
    const ScratchFolder folder;
    for (const CellType type : {triangle, quad, tetra, hexahedron}) {
        MixedSystem mixed(boxMesh({type}, 3, 0.2));
        std::ranges::reverse(mixed.mesh.points);
        for (Index& node : mixed.mesh.cells.nodes)
            node = mixed.mesh.nodes() - 1 - node;
        mixed.mesh.boundaries.clear();
        const auto problem = problemOfMatrix(mixed.matrix, mixed.setupIn(folder, true));
        ASSERT_EQ(componentCounts(*problem), (std::vector{mixed.mesh.dim, 1}));
        EXPECT_EQ(meshOfField(*problem, 0)->cells.size(), mixed.mesh.cells.size() << mixed.mesh.dim);
        EXPECT_EQ(meshOfField(*problem, 1), problem->mesh);
        EXPECT_EQ(problem->system->nearNullSpace.modes, mixed.mesh.dim); // its components are not coupled
        expectPlaces(*problem, mixed.places);

        Frame frame{0, {}, std::vector<double>(mixed.places.size())};
        frame.residual[mixed.primal - 1] = 5;
        frame.residual.back() = 1;
        EXPECT_EQ(worstNode(*problem, frame, 0), nodeOfRow(*problem, mixed.primal - 1));
        EXPECT_EQ(worstNode(*problem, frame, 1), 0);
    }
}

TEST(Coordinates, OfCellCentresAreDrawnAsPointsAndThoseOfAnotherMeshAreRefused) {
    const ScratchFolder folder;
    const Mesh mesh = boxMesh({quad}, 5, 0.2);
    const auto place = [&](const std::vector<Point>& points, Index side) {
        return problemOfMatrix(
            *loadInput(fmt::format("poisson2d:{}", side))->matrix,
            {.mesh = folder.write("a.msh", gmshOf(mesh)), .coordinates = folder.write("x.txt", pointsText(points, 2))});
    };
    std::vector<Point> centres(mesh.cells.size()), scaled = mesh.points, rounded = mesh.points, mixedUp = mesh.points;
    for (Index cell = 0; cell < mesh.cells.size(); ++cell)
        centres[cell] = centreOf(mesh.points, mesh.cells[cell]);
    const auto problem = place(centres, 5);
    EXPECT_TRUE(isPointCloud(*meshOfField(*problem, 0)));
    EXPECT_FALSE(hasNode(*problem, 0, 0));
    expectPlaces(*problem, centres);

    for (Index node = 0; node < mesh.nodes(); ++node) {
        scaled[node] = 1000 * mesh.points[node];
        rounded[node] = mesh.points[node] + Point{1e-4, -1e-4, 0};
        mixedUp[node] = mesh.points[node * 11 % 36];
    }
    expectPlaces(*place(rounded, 6), mesh.points);
    EXPECT_THAT([&] { place(scaled, 6); }, isRefusedFor("row 2, at (200, 0, 0), lies outside it"));
    EXPECT_THAT([&] { place(boxMesh({quad}, 6, 0.1).points, 7); }, isRefusedFor("lies on no node"));
    EXPECT_THAT([&] { place(mixedUp, 6); }, isRefusedFor("in the order of the rows"));
}

TEST(Coordinates, OfEdgesAloneAreDrawnAsPoints) {
    const ScratchFolder folder;
    const auto mesh = std::make_shared<const Mesh>(boxMesh({tetra}, 3, 0.2));
    const auto fine = refine(mesh, 1, 1);
    const std::vector<Point> middles(fine->points.begin() + mesh->nodes(), fine->points.end());
    std::vector<Matrix::Entry> entries(middles.size());
    const auto rows = static_cast<Index>(middles.size());
    for (Index row = 0; row < rows; ++row)
        entries[row] = {row, row, 1};
    const auto problem = problemOfMatrix(
        Matrix::fromEntries(rows, rows, entries),
        {.mesh = folder.write("a.msh", gmshOf(*mesh)), .coordinates = folder.write("x.txt", pointsText(middles, 3))});
    EXPECT_TRUE(isPointCloud(*meshOfField(*problem, 0)));
    expectPlaces(*problem, middles);
}

TEST(FieldFiles, HoldEachFieldUnderItsName) {
    const ScratchFolder folder;
    const MixedSystem mixed(boxMesh({triangle}, 3));
    const auto problem = problemOfMatrix(mixed.matrix, mixed.setupIn(folder, true));
    const RunRequest request{"sparse-lu", Device::cpu()};
    const Study study{{problem, race(*problem, {&request, 1})}};
    const std::string path = folder.path("x.vtu");
    writeFields({study, Subject::solve, {}, path, path, TaskControl::none()});
    EXPECT_THAT(readFile(path), testing::AllOf(HasSubstr(R"(NumberOfPoints="49" NumberOfCells="72")"),
                                               HasSubstr(R"("solution_primal" type="Float64" NumberOfComponents="3")"),
                                               HasSubstr(R"("residual_multiplier" type="Float64" format)")));
}

TEST(ComplexMatrix, HasARowOfEachFileForEachComplexUnknown) {
    const ScratchFolder folder;
    const Mesh mesh = boxMesh({quad}, 2);
    const Matrix matrix = complexMatrixOf(*loadInput("poisson2d:3")->matrix);
    const std::string file = folder.write("a.msh", gmshOf(mesh)),
                      places = folder.write("x.txt", pointsText(mesh.points, 2));
    for (const ProblemSetup& setup : {ProblemSetup{.mesh = file},
                                      {.coordinates = places},
                                      {.mesh = file, .coordinates = places},
                                      {.layOutMatrix = true}}) {
        const auto problem = problemOfMatrix(matrix, setup);
        EXPECT_EQ(componentCounts(*problem), std::vector{2});
        EXPECT_EQ(problem->system->nearNullSpace.modes, 2);
        EXPECT_EQ(rowsAtNodes(*problem, std::array{4}), (std::vector{8, 9}));
        EXPECT_EQ(rowNumbers(*problem, std::array{8, 9}), std::vector<std::int64_t>{5});
        EXPECT_EQ(notesOnUnknowns(*problem), 0);
    }
    const auto problem = problemOfMatrix(matrix, {.modes = folder.write("m.txt", "1\n2\n3\n4\n5\n6\n7\n8\n9\n")});
    EXPECT_THAT(std::span(problem->system->nearNullSpace.values).first(8),
                testing::ElementsAre(1, 0, 0, 1, 2, 0, 0, 2));
    EXPECT_EQ(graphOf(*problem)->adjacency.edges(), 33);
    std::vector<double> x(18);
    x[2] = 3;
    x[3] = -4;
    EXPECT_DOUBLE_EQ(summarise(*problem, x).absMax, 5);
}

TEST(Refinement, InterpolatesALinearFieldExactly) {
    for (const Filling& filling : allFillings()) {
        const auto coarse = std::make_shared<const Mesh>(boxMesh(filling, 4, 0.2));
        const auto fine = refine(coarse, 1, 1);
        std::vector<double> values;
        for (const Point& point : coarse->points)
            values.insert(values.end(), point.begin(), point.end());
        values = interpolate(*fine, values, 3);
        for (std::size_t k = 0; k < values.size(); ++k)
            ASSERT_NEAR(values[k], fine->points[k / 3][k % 3], 1e-14) << nameOf(filling);
    }
}

TEST(PointFinder, AgreesWithASearchOfAll) {
    const std::vector<Point> points = boxMesh({hexahedron}, 6, 0.3).points;
    const PointFinder finder(points);
    for (const Point& to : boxMesh({hexahedron}, 7, 0.4).points) {
        const Point nearest = std::ranges::min(points, {}, [&](const Point& point) { return length(point - to); });
        EXPECT_DOUBLE_EQ(length(points[finder.nearest(to)] - to), length(nearest - to));
    }
    EXPECT_EQ(finder.nearest({3, 0, 0}, 1), PointFinder::none);
    EXPECT_NEAR(spacingOf(boxMesh({quad}, 8).points), 0.125, 1e-15);
}

} // namespace
} // namespace residua::test
