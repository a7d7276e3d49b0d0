// Faults planted in ordinary problems, each of which must be found at its place, on the mesh and in the bare matrix.

#include "engine/analysis/pattern.hpp"
#include "engine/io/load.hpp"
#include "engine/run/race.hpp"
#include "kernels/solvers/accuracy.hpp"
#include "kernels/sparse/colouring.hpp"
#include "kernels/sparse/ordering.hpp"
#include "tests/engine/fem/boxes.hpp"
#include "tests/engine/io/loading.hpp"
#include "tests/support/files.hpp"
#include "tests/support/systems.hpp"

#include <numbers>
#include <numeric>

namespace residua {
namespace {

using namespace test;
using enum CellType;
using Numbers = std::vector<std::int64_t>;
using Shared = std::shared_ptr<const Problem>;

Shared bare(Matrix matrix) {
    auto input = std::make_shared<Input>();
    input->matrix = std::make_shared<const Matrix>(std::move(matrix));
    return makeProblem(input);
}

/// A 20 × 20 grid's Laplacian with each entry put through a function.
template <class Change>
Shared changedGrid(Change change) {
    const Matrix grid = *gridSystem({20, 20, 1}).matrix;
    std::vector<Matrix::Entry> entries;
    for (Index row = 0; row < grid.rows; ++row)
        grid.forEachInRow(row,
                          [&](Index column, double a) { entries.push_back({row, column, change(row, column, a)}); });
    return bare(Matrix::fromEntries(grid.rows, grid.cols, entries));
}

/// The codes of the warnings and errors.
std::string alarmsOf(const Problem& problem) {
    std::string codes;
    for (const Finding& finding : problem.findings)
        if (finding.severity != Severity::note)
            codes += (codes.empty() ? "" : " ") + finding.code;
    return codes;
}

Run runOf(const Problem& problem, const std::string& method, Treatments treatments = {}) {
    const RunRequest request{method, Device::cpu(), {.treatments = treatments}, false};
    return *race(problem, {&request, 1}).front();
}

/// Of the gravest finding, without the help of sparse LU.
Run remedied(const Problem& problem) {
    const RemedyRun& remedy = problem.findings.at(0).runs.at(0);
    Run run = runOf(problem, remedy.method, remedy.treatments);
    EXPECT_TRUE(isSuccess(run.outcome.verdict)) << run.method << ": " << run.outcome.reason;
    return run;
}

/// The matrix alone, without its mesh, gives the same finding in the same rows.
void expectSameWhenBare(const Problem& problem) {
    const Shared alone = bare(*problem.system->matrix);
    ASSERT_EQ(alarmsOf(*alone), alarmsOf(problem));
    EXPECT_EQ(alone->findings[0].rows, problem.findings[0].rows);
}

TEST(PlantedFaults, APartThatFloats) {
    Mesh mesh = boxMesh({triangle}, 8);
    for (const Point& corner : {Point{2, 0, 0}, Point{3, 0, 0}, Point{2, 1, 0}}) {
        mesh.points.push_back(corner);
        mesh.nodeIds.push_back(900 + mesh.nodes());
    }
    mesh.cells.add(triangle, std::array{81, 82, 83});
    const Shared problem = problemOn(mesh, setupOf({"fix left=0"}));
    ASSERT_EQ(alarmsOf(*problem), "floating-part");
    EXPECT_EQ(problem->findings[0].severity, Severity::error);
    EXPECT_EQ(problem->findings[0].where, (Numbers{982, 983, 984}));
    EXPECT_EQ(problem->findings[0].nodes, (std::vector<Index>{81, 82, 83}));
    EXPECT_EQ(problem->findings[0].rows, (std::vector<Index>{72, 73, 74})) << "nine nodes are fixed";
    expectSameWhenBare(*problem);
}

TEST(PlantedFaults, APartThatFloatsInAFlowIsJudgedByItsLeftNullVector) {
    Mesh mesh = boxMesh({triangle}, 8);
    for (const Point& corner : {Point{2, 0, 0}, Point{3, 0, 0}, Point{2, 1, 0}}) {
        mesh.points.push_back(corner);
        mesh.nodeIds.push_back(mesh.nodes());
    }
    mesh.cells.add(triangle, std::array{81, 82, 83});
    const Shared problem = problemOn(mesh, setupOf({"fix left=0", "velocity 1,0"}, Physics::convectionDiffusion));
    ASSERT_EQ(alarmsOf(*problem), "floating-part");
    EXPECT_EQ(problem->findings[0].severity, Severity::error);
    EXPECT_TRUE(problem->findings[0].message.ends_with(". The load there does not balance, so there is no solution."));
}

TEST(PlantedFaults, UpwindCouplingsDifferByOnePlusThePecletNumber) {
    const std::string message = bare(*gridSystem({20, 20, 1}, 50).matrix)->findings.at(0).message;
    EXPECT_NE(message.find("upstream are about 51 times"), std::string::npos) << message;
}

TEST(Endings, AutoNeverStopsAtALimitOfItsOwn) {
    const Shared problem =
        problemOn(boxMesh({triangle}, 24), setupOf({"fix left=0", "velocity -5000,0"}, Physics::convectionDiffusion));
    const RunRequest request{"auto", Device::cpu(), {.maxIterations = 50'000}};
    const auto run = race(*problem, {&request, 1}).front();
    EXPECT_TRUE(isSuccess(run->outcome.verdict)) << run->outcome.reason;
}

TEST(Endings, OnlyAResidualNearTheRoundingIsCalledTheBest) {
    const auto isCalledBest = [](double timesNoise) {
        const Outcome outcome =
            outcomeOf(successEnding({.residual = timesNoise * 0x1p-53 * 1e9, .magnitude = 1e9}, 1e-8, 1e-7), "cg");
        EXPECT_EQ(outcome.verdict, Verdict::atPrecision);
        return outcome.remedy.starts_with("No method");
    };
    EXPECT_TRUE(isCalledBest(0.01));
    EXPECT_TRUE(isCalledBest(1));
    EXPECT_FALSE(isCalledBest(60));
}

TEST(PlantedFaults, ASliverAndACellTurnedOver) {
    // Node 41 is the middle, and its triangle with nodes 42 and 51 has the side x = 5/8 opposite to it.
    const auto moved = [](double x) {
        Mesh mesh = boxMesh({triangle}, 8);
        mesh.points[40] = {x, 4.5 / 8, 0};
        return problemOn(mesh);
    };
    for (const auto& [x, word] : {std::pair(0.625 - 1e-6, "sliver"), std::pair(0.65, "inverted")}) {
        const Shared problem = moved(x);
        ASSERT_EQ(alarmsOf(*problem), "bad-cells");
        EXPECT_EQ(problem->findings[0].where, (Numbers{41, 42, 51}));
        EXPECT_NE(problem->findings[0].message.find(word), std::string::npos);
    }
    EXPECT_EQ(alarmsOf(*moved(0.6)), "");

    Mesh solid = boxMesh({tetra}, 4);
    solid.points[62][0] = 0.75 - 1e-7;
    const Shared squashed = problemOn(solid);
    ASSERT_EQ(alarmsOf(*squashed), "bad-cells");
    EXPECT_EQ(std::ranges::count(squashed->findings[0].where, 63), 1);

    Mesh layer = boxMesh({triangle, quad}, 8);
    for (Point& point : layer.points)
        point[1] /= 2000;
    std::swap(layer.cells.nodes[0], layer.cells.nodes[1]);
    EXPECT_EQ(alarmsOf(*problemOn(layer)), "anisotropic")
        << "stretched cells, and one that is only listed the other way round";
}

TEST(PlantedFaults, ASliverAmongTheLastOfManyCells) {
    constexpr Index side = 512, node = (side - 1) * (side + 1) + side / 2;
    Mesh mesh = boxMesh({triangle}, side);
    mesh.points[node][0] += (1 - 1e-6) / side;
    mesh.points[node][1] += 0.5 / side;
    const Shared problem = problemOn(mesh);
    ASSERT_EQ(alarmsOf(*problem), "bad-cells");
    EXPECT_EQ(problem->findings[0].where, (Numbers{node + 1, node + 2, node + side + 3}));
    EXPECT_NEAR(std::accumulate(problem->dofs.fields[0].nodes.weights.begin(),
                                problem->dofs.fields[0].nodes.weights.end(), 0.0),
                1, 1e-9);
}

TEST(PlantedFaults, AJumpOfTheCoefficient) {
    const Shared problem = problemOn(boxMesh({triangle}, 32), setupOf({"coefficient east=1e8"}));
    ASSERT_EQ(alarmsOf(*problem), "high-contrast");
    EXPECT_NE(problem->findings[0].message.find("from 1 to 1e+08"), std::string::npos);
    ASSERT_EQ(problem->findings[0].nodes.size(), 33U);
    for (const Index node : problem->findings[0].nodes)
        EXPECT_EQ(problem->mesh->points[node][0], 0.5);
    EXPECT_LT(2 * remedied(*problem).iterations, runOf(*problem, "cg+jacobi").iterations);

    expectSameWhenBare(*problemOn(boxMesh({triangle}, 8), setupOf({"coefficient east=1e8", "fix left=0"})));
    EXPECT_EQ(alarmsOf(*problemOn(boxMesh({quad}, 8), setupOf({"material east=1e8,0.3"}, Physics::elasticity))),
              "high-contrast");
    EXPECT_EQ(alarmsOf(*problemOn(boxMesh({quad}, 8), setupOf({"coefficient east=1e4"}))), "");
}

TEST(PlantedFaults, StrongConvection) {
    const auto flowing = [](const std::string& speed) {
        return problemOn(boxMesh({quad}, 16),
                         setupOf({"velocity east=0," + speed, "velocity west=0,1"}, Physics::convectionDiffusion));
    };
    const Shared problem = flowing("1600");
    ASSERT_EQ(alarmsOf(*problem), "convection-dominated");
    EXPECT_NE(problem->findings[0].message.find("reaches 100,"), std::string::npos) << "|v| h / k = 1600 / 16";
    const std::string extreme =
        problemOn(boxMesh({quad}, 16), setupOf({"velocity 0,4e51"}, Physics::convectionDiffusion))
            ->findings.at(0)
            .message;
    EXPECT_NE(extreme.find("reaches 2.5e+50,"), std::string::npos) << extreme;
    EXPECT_EQ(problem->findings[0].nodes.size(), 9U * 17);
    for (const Index node : problem->findings[0].nodes)
        EXPECT_GE(problem->mesh->points[node][0], 0.5);
    remedied(*problem);
    EXPECT_EQ(alarmsOf(*bare(*problem->system->matrix)), "convection-dominated");
    EXPECT_EQ(alarmsOf(*flowing("16")), "");

    const Shared upwind = makeProblem(loadInput("convdiff2d:32:100"));
    ASSERT_EQ(alarmsOf(*upwind), "convection-dominated");
    remedied(*upwind);
    const Shared central =
        changedGrid([](Index i, Index j, double a) { return std::abs(i - j) == 1 ? a + 25 * (j - i) : a; });
    ASSERT_EQ(alarmsOf(*central), "convection-dominated");
    remedied(*central);
}

TEST(PlantedFaults, AZeroOrTinyDiagonal) {
    for (const double value : {0.0, 1e-13}) {
        const Shared problem =
            changedGrid([&](Index i, Index j, double a) { return i == 209 && j == 209 ? value : a; });
        ASSERT_EQ(alarmsOf(*problem), "zero-diagonal indefinite");
        EXPECT_EQ(problem->findings[0].where, Numbers{210});
        EXPECT_EQ(problem->findings[1].where, Numbers{210});
        EXPECT_FALSE(isSuccess(runOf(*problem, "jacobi").outcome.verdict));
        EXPECT_TRUE(remedied(*problem).solver.traits().krylov);
    }
}

TEST(Findings, ProveAMatrixIndefinite) {
    const double least = 4 - 4 * std::cos(std::numbers::pi / 21);
    for (const double sign : {1, -1}) {
        const auto shifted = [&](double by) {
            return changedGrid([&](Index i, Index j, double a) { return sign * (i == j ? a - by : a); });
        };
        EXPECT_EQ(alarmsOf(*shifted(0.99 * least)), "");
        const Shared waves = shifted(1.01 * least);
        ASSERT_EQ(alarmsOf(*waves), "indefinite");
        EXPECT_EQ(std::ranges::count(waves->findings[0].where, 210), 1) << "the lowest mode peaks in the middle";
        EXPECT_EQ(std::ranges::count(waves->findings[0].where, 1), 0);
        remedied(*waves);
    }
    const Shared flipped = changedGrid([](Index i, Index j, double a) { return i == 7 && j == 7 ? -a : a; });
    ASSERT_EQ(alarmsOf(*flipped), "indefinite");
    EXPECT_EQ(flipped->findings[0].where, Numbers{8});
}

TEST(Findings, PlaceEmptyLinesAndOddUnits) {
    const auto expectAt = [](const Shared& problem, const std::string& code, const std::string& words) {
        EXPECT_EQ(problem->findings.at(0).code, code);
        EXPECT_EQ(problem->findings[0].where, Numbers{31}) << code;
        EXPECT_NE(problem->findings[0].message.find(words), std::string::npos) << problem->findings[0].message;
    };
    const auto scaled = [](double row, double column) {
        return changedGrid(
            [=](Index i, Index j, double a) { return a * (i == 30 ? row : 1) * (j == 30 ? column : 1); });
    };
    expectAt(scaled(0, 1), "empty-row", "row 31");
    expectAt(scaled(1, 0), "empty-row", "column 31");
    for (const auto& [row, column] : {std::pair(1e-10, 1.0), {1.0, 1e-10}, {1e-9, 1e-9}}) {
        const Shared problem = scaled(row, column);
        EXPECT_EQ(alarmsOf(*problem), "badly-scaled");
        expectAt(problem, "badly-scaled", row == 1 ? "column 31" : "row 31");
        remedied(*problem);
    }
    expectAt(bare(Matrix::dense(31, 30, std::vector<double>(930, 1))), "not-square", "31 rows");
    EXPECT_EQ(scaled(2, 1)->findings.at(0).where, (Numbers{11, 31})) << "the first pair that differs";
}

TEST(Findings, AdviseReorderingOnlyWhereRowsAreScattered) {
    const Matrix grid = *gridSystem({500, 400, 1}).matrix;
    EXPECT_TRUE(bare(grid)->findings.empty());
    std::vector<Index> order = naturalOrder(grid.rows);
    std::ranges::sort(order, {}, [](Index k) { return hash64(k); });
    const Shared scattered = bare(permute(grid, order));
    ASSERT_EQ(scattered->findings.size(), 1U);
    EXPECT_TRUE(scattered->findings[0].runs.at(0).treatments.reorder);
    EXPECT_LE(arrange(*scattered, MatrixOrder::rcm).bandwidth, 401);
}

TEST(Findings, DoNotMistakeUnitsForAFlowOrAJump) {
    for (const auto& [rows, columns] : {std::pair(8, 0), {0, 8}, {8, 8}}) {
        const Shared problem = changedGrid([&](Index i, Index j, double a) {
            return a * std::pow(10, rows * hashToUnit(i) + columns * hashToUnit(j));
        });
        EXPECT_EQ(alarmsOf(*problem), "badly-scaled") << rows << " " << columns;
        EXPECT_EQ(std::ranges::count(problem->findings, "convection-dominated", &Finding::code), 0);
        remedied(*problem);
    }
}

TEST(Findings, SpareHealthyProblems) {
    const std::string samples = sourcePath("resources/samples/");
    for (const std::string& source : std::vector<std::string>{
             "poisson2d:64", "poisson3d:16", "laplace2d:9", "poisson2d:1", "convdiff2d:32:0.1", "convdiff2d:32:1",
             "dense:100", samples + "vortex.mtx", samples + "plate.msh", samples + "bracket.msh"})
        EXPECT_EQ(alarmsOf(*makeProblem(loadInput(source))), "") << source;
    for (const Filling& filling : allFillings())
        for (const Physics physics : {Physics::poisson, Physics::elasticity}) {
            const Shared problem = problemOn(boxMesh(filling, 6, 0.15), setupOf({"fix left=0"}, physics));
            EXPECT_EQ(alarmsOf(*problem), "") << nameOf(filling);
            EXPECT_EQ(alarmsOf(*bare(*problem->system->matrix)), "") << nameOf(filling);
        }
}

TEST(Findings, AgreeWithTheCorpus) {
    REQUIRE_CORPUS();
    for (const TableRow& row : readTable(corpusPath("matrices.tsv")))
        if (row.at("symmetric") == "yes") {
            const bool isAnisotropic = row.at("file") == "matrices/ani4.mtx";
            EXPECT_EQ(alarmsOf(*makeProblem(loadInput(corpusPath(row.at("file"))))), isAnisotropic ? "anisotropic"
                                                                                     : row.at("spd") == "yes"
                                                                                         ? ""
                                                                                         : "indefinite")
                << row.at("file");
        }
    for (const char* file : {"matrices/west0479.mtx", "matrices/west0067.rua"})
        remedied(*makeProblem(loadInput(corpusPath(file))));
    for (const TableRow& row : readTable(corpusPath("meshes.tsv")))
        if (canRead(row.at("file"))) {
            // One holds two bodies in contact, one the long triangles of a CAD program, and one flat bricks.
            EXPECT_EQ(alarmsOf(*makeProblem(loadInput(corpusPath(row.at("file"))))),
                      row.at("file") == "meshes/tet4.inp" ? "unjoined-parts"
                      : row.at("file") == "meshes/plate_holes.STL" || row.at("file") == "meshes/bridge3d.vtk"
                          ? "anisotropic"
                          : "")
                << row.at("file");
        }
}

TEST(Findings, AutoDoesNotAdviseItself) {
    // A shift whose eigenvalues ring the origin, so that no short recurrence gains anything.
    std::vector<Matrix::Entry> entries(400);
    for (Index row = 0; row < 400; ++row)
        entries[row] = {row, (row + 1) % 400, row == 0 ? -1.0 : 1.0};
    const Shared shift = bare(Matrix::fromEntries(400, 400, entries));
    EXPECT_NE(runOf(*shift, "gmres").outcome.remedy.find("auto"), std::string::npos);
    EXPECT_TRUE(runOf(*shift, "auto").outcome.remedy.starts_with("No fallback is left."));
}

TEST(Patterns, ShowEachOrder) {
    const Shared grid = changedGrid([](Index, Index, double a) { return a; });
    const Arrangement coloured = arrange(*grid, MatrixOrder::colour);
    EXPECT_EQ(coloured.blockStart, (std::vector<Index>{0, 200, 400}));
    const Pattern halves = patternOf(coloured, {200, 0, 0, 2, 2});
    EXPECT_EQ(halves.counts, (std::vector<double>{200, 760, 760, 200})) << "a 20 × 20 grid has 760 edges";
    EXPECT_EQ(halves.largest, (std::vector<double>{4, 1, 1, 4}));
    EXPECT_EQ(patternOf(arrange(*grid, MatrixOrder::natural), {1, 21, 20, 1, 4}).largest,
              (std::vector<double>{1, 4, 1, 0}));

    std::vector<double> residual(400);
    residual[1] = -3;
    EXPECT_EQ(largestByLine(coloured, {200, 0, 0, 2, 2}, residual), (std::vector<double>{0, 3}));

    // Each line of the grid leans on the one below and not on the one above.
    const Shared lines = changedGrid([](Index i, Index j, double a) { return j == i + 20 ? 0 : a; });
    const Arrangement blocks = arrange(*lines, MatrixOrder::blockTriangular);
    ASSERT_EQ(blocks.blockStart.size(), 21U);
    const Pattern upper = patternOf(blocks, {20, 0, 0, 20, 20});
    for (int cell = 0; cell < 400; ++cell)
        EXPECT_EQ(upper.counts[cell], cell % 20 == cell / 20 ? 58 : cell % 20 == cell / 20 + 1 ? 20 : 0);
}

} // namespace
} // namespace residua
