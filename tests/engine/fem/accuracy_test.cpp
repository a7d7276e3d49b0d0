// Assembled systems, solved by Eigen, against exact solutions and against values from another program.

#include "engine/io/load.hpp"
#include "engine/mesh/measure.hpp"
#include "engine/problem/solution_summary.hpp"
#include "tests/engine/fem/solving.hpp"
#include "tests/engine/io/loading.hpp"
#include "tests/support/files.hpp"

namespace residua::test {
namespace {

using namespace fem;
using enum CellType;

Mesh gentleBox(const Filling& filling) {
    return boxMesh(filling, shapeOf(filling.front()).dim == 2 ? 4 : 6, 0.1);
}

TEST(FemPatch, EveryElementReproducesALinearField) {
    const std::string u = "1+2*x-3*y+0.5*z";
    for (const Filling& filling : allFillings()) {
        SCOPED_TRACE(nameOf(filling));
        const Mesh mesh = boxMesh(filling, 4, 0.15);
        const std::vector<std::string> held{"fix left=" + u, "fix sides=" + u, "coefficient 3", "flux right=6"};
        ProblemSetup setup = setupOf(held);
        setup.sources = {parseAssignment("0")};
        EXPECT_LT(errorOf(mesh, setup, u), 1e-11);
        setup.physics = Physics::convectionDiffusion;
        setup.velocities = {parseAssignment("40,10,0")};
        setup.sources = {parseAssignment("50")};
        EXPECT_LT(errorOf(mesh, setup, u), 1e-11);
    }
}

TEST(FemPatch, EveryElementReproducesAConstantStress) {
    for (const Filling& filling : allFillings()) {
        SCOPED_TRACE(nameOf(filling));
        const Mesh mesh = boxMesh(filling, 4, 0.15);
        // With E = 2.5 and nu = 0.25, both of Lame's constants are 1.
        const std::string u = mesh.dim == 2 ? "x+2*y,3*x-4*y" : "x+2*y+z,3*x-4*y,5*x+y+2*z";
        const std::string traction = mesh.dim == 2 ? "-1,5" : "1,5,6";
        const ProblemSetup setup = setupOf(
            {"material 2.5,0.25", "fix left=" + u, "fix sides=" + u, "flux right=" + traction}, Physics::elasticity);
        EXPECT_LT(errorOf(mesh, setup, u), 1e-11);
    }
}

TEST(FemPatch, ATiltedSurfaceReproducesALinearField) {
    Mesh mesh = boxMesh({triangle, quad}, 4, 0.15);
    for (Point& point : mesh.points)
        point = {0.6 * point[0], point[1], 0.8 * point[0]};
    const std::string u = "0.6*x+0.8*z";
    EXPECT_LT(errorOf(mesh, setupOf({"source 0", "fix left=0", "flux right=1"}), u), 1e-11);
}

TEST(FemPatch, ABarInTensionFollowsHookesLaw) {
    const std::vector<std::string> flags{"material 200,0.3", "fix left:x=0", "fix @0.5,0,0.5:y=0", "flux right:n=10"};
    ProblemSetup setup = setupOf(flags, Physics::elasticity);
    EXPECT_LT(errorOf(boxMesh({quad}, 3, 0.15), setup, "0.05*0.91*x,-0.05*0.39*y"), 1e-12);
    setup.planeStress = true;
    EXPECT_LT(errorOf(boxMesh({quad}, 3, 0.15), setup, "0.05*x,-0.015*y"), 1e-12);
    setup.planeStress = false;
    setup.fixes.push_back(parseAssignment("@0.5,0.5,0:z=0"));
    for (const CellType type : {tetra, hexahedron})
        EXPECT_LT(errorOf(boxMesh({type}, 3, 0.15), setup, "0.05*x,-0.015*y,-0.015*z"), 1e-12);
}

TEST(FemPatch, RegionsInSeriesShareTheirFlux) {
    ProblemSetup setup = setupOf({"coefficient east=4", "coefficient 2", "source 0", "fix 1=0", "flux RIGHT=8"});
    setup.refinements = 1;
    for (const Filling& filling : allFillings())
        EXPECT_LT(errorOf(boxMesh(filling, 4), setup, "x<0.5 ? 4*x : 1+2*x"), 1e-11) << nameOf(filling);

    const ProblemSetup bar =
        setupOf({"material west=2,0", "material east=4,0", "fix left=0", "flux right:x=8"}, Physics::elasticity);
    EXPECT_LT(errorOf(boxMesh({quad}, 4), bar, "x<0.5 ? 4*x : 1+2*x, 0"), 1e-11);
}

TEST(FemOrder, PoissonIsOfSecondOrder) {
    // The Laplacian of u is zero, and so the source is -grad k . grad u.
    const std::string u = "exp(x)*sin(y)+x*z";
    const ProblemSetup setup = setupOf({"coefficient 1+x", "source -(exp(x)*sin(y)+z)", "fix left=" + u,
                                        "fix sides=" + u, "flux right=2*(exp(x)*sin(y)+z)"});
    for (const Filling& filling : allFillings())
        EXPECT_NEAR(orderOf(gentleBox(filling), setup, u), 2, 0.15) << nameOf(filling);
}

TEST(FemOrder, ConvectionDiffusionIsOfSecondOrder) {
    const std::string u = "sin(2*x+y)*exp(z)";
    for (const Filling& filling : allFillings()) {
        const std::string diffusion = (shapeOf(filling.front()).dim == 2 ? "5*" : "4*") + u;
        const ProblemSetup setup =
            setupOf({"velocity 1+y,2,0", "source (4+2*y)*cos(2*x+y)*exp(z)+" + diffusion, "fix " + u},
                    Physics::convectionDiffusion);
        EXPECT_NEAR(orderOf(gentleBox(filling), setup, u), 2, 0.15) << nameOf(filling);
    }
}

TEST(FemOrder, ElasticityIsOfSecondOrder) {
    // With Lame's constants 1, the force is -(Laplacian u + 2 grad div u).
    for (const Filling& filling : allFillings()) {
        const bool flat = shapeOf(filling.front()).dim == 2;
        const std::string u = flat ? "sin(x+y),x*y^2" : "sin(x+y),x*y^2,exp(z)+x*z";
        const std::string force = flat ? "4*sin(x+y)-4*y,2*sin(x+y)-6*x" : "4*sin(x+y)-4*y-2,2*sin(x+y)-6*x,-3*exp(z)";
        const ProblemSetup setup = setupOf({"material 2.5,0.25", "source " + force, "fix " + u}, Physics::elasticity);
        EXPECT_NEAR(orderOf(gentleBox(filling), setup, u), 2, 0.15) << nameOf(filling);
    }
}

Mesh sphere(Index n) {
    Mesh mesh = boxMesh({tetra}, n);
    mesh.cells = outerFacets(mesh);
    mesh.dim = 2;
    mesh.boundaries.clear();
    mesh.regions.clear();
    for (Point& point : mesh.points)
        point = unit(point - Point{0.5, 0.5, 0.5});
    return mesh;
}

TEST(FemOrder, AClosedSurfaceIsOfSecondOrder) {
    // On the unit sphere -Laplacian z = 2 z, and the diameter is 2.
    const ProblemSetup setup = setupOf({"source 2.25*z"});
    EXPECT_NEAR(std::log2(errorOf(sphere(8), setup, "z") / errorOf(sphere(16), setup, "z")), 2, 0.15);
}

TEST(FemUpwinding, IsExactAtTheNodesAcrossAnUnresolvedLayer) {
    const auto problem =
        problemOn(boxMesh({quad}, 10),
                  setupOf({"velocity 60,0", "source 0", "fix left=0", "fix right=1"}, Physics::convectionDiffusion));
    const std::vector<double> u = problem->dofs.fields[0].nodes.solutionAtNodes(solve(*problem));
    for (Index node = 0; node < problem->mesh->nodes(); ++node)
        EXPECT_NEAR(u[node], std::expm1(60 * problem->mesh->points[node][0]) / std::expm1(60), 1e-11);
}

void expectTableValues(const std::string& path, const TableRow& row) {
    SCOPED_TRACE(path);
    const auto problem = makeProblem(loadInput(path), {.ignoresStep = true, .degree = 1}); // as the tables have it
    ASSERT_TRUE(problem->mesh);
    const SolutionSummary summary = summarise(*problem, solve(*problem));
    const std::map<std::string, double> computed{{"measure", measureOf(*problem->mesh)},
                                                 {"poisson_max", summary.max},
                                                 {"poisson_integral", summary.integral.value()}};
    for (const auto& [key, value] : computed)
        if (row.contains(key) && row.at(key) != "-") {
            EXPECT_NEAR(value / std::stod(row.at(key)), 1, 1e-8) << key;
        }
    EXPECT_TRUE(problem->facts.symmetric);
    EXPECT_TRUE(problem->facts.floatingParts.empty());
}

TEST(FemCorpus, MeshesGiveTheirMeasuresAndSolutions) {
    REQUIRE_CORPUS();
    const auto table = readTable(corpusPath("meshes.tsv"));
    ASSERT_FALSE(table.empty());
    for (const TableRow& row : table)
        if (canRead(row.at("file"))) {
            EXPECT_NO_THROW(expectTableValues(corpusPath(row.at("file")), row)) << row.at("file");
        }
}

TEST(FemCorpus, TrickyMeshesGiveTheirMeasuresAndSolutions) {
    REQUIRE_CORPUS();
    int meshes = 0;
    for (const TableRow& row : readTable(corpusPath("tricky/expected.tsv"))) {
        if (row.at("kind") != "mesh")
            continue;
        TableRow checks = checksOf(row);
        EXPECT_NO_THROW(expectTableValues(corpusPath("tricky/" + row.at("file")), checks)) << row.at("file");
        ++meshes;
    }
    EXPECT_GT(meshes, 0);
}

} // namespace
} // namespace residua::test
