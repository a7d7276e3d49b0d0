// Second-order, non-locking and axisymmetric elements and what is derived from a solution, against exact solutions.

#include "engine/mesh/measure.hpp"
#include "engine/mesh/order.hpp"
#include "engine/mesh/refine.hpp"
#include "engine/problem/model_results.hpp"
#include "engine/problem/solution_summary.hpp"
#include "tests/engine/fem/solving.hpp"

#include <numbers>

namespace residua::test {
namespace {

using namespace fem;
using enum CellType;
constexpr double pi = std::numbers::pi;

Mesh raised(Mesh mesh, bool withCentres) {
    raiseOrder(mesh, withCentres);
    return mesh;
}

Mesh mapped(Mesh mesh, const std::function<Point(const Point&)>& map) {
    std::ranges::transform(mesh.points, mesh.points.begin(), map);
    return mesh;
}

/// Calls check(filling, whether it has centre nodes) for each kind of second-order element.
void forEachSecondOrder(const std::function<void(const Filling&, bool)>& check) {
    for (const Filling& filling : allFillings())
        for (const bool withCentres : {false, true}) {
            if (withCentres && (filling == Filling{triangle} || filling == Filling{tetra}))
                continue;
            SCOPED_TRACE(nameOf(filling) + (withCentres ? "complete" : "serendipity"));
            check(filling, withCentres);
        }
}

bool hasFinding(const Problem& problem, std::string_view code) {
    return std::ranges::count(problem.findings, code, &Finding::code) > 0;
}

/// The unit square or cube, with its inside bent.
Point bent(const Point& p) {
    const double bulge = p[0] * (1 - p[0]) * p[1] * (1 - p[1]) * (p[2] == 0 ? 0 : 4 * p[2] * (1 - p[2]));
    return p + Point{0.5 * bulge, -0.4 * bulge, 0.3 * bulge};
}

TEST(SecondOrder, StraightCellsReproduceAQuadraticField) {
    const std::string u = "x^2+2*x*y-3*y^2+x*z";
    forEachSecondOrder([&](const Filling& filling, bool withCentres) {
        const Mesh mesh = raised(boxMesh(filling, 4), withCentres);
        ProblemSetup setup =
            setupOf({"source 4", "fix left=" + u, "fix sides=" + u, "robin right=2," + u + "+(2*x+2*y+z)/2"});
        EXPECT_LT(errorOf(mesh, setup, u), 1e-11);
        setup.physics = Physics::convectionDiffusion;
        setup.velocities = {parseAssignment("200,0,0")};
        setup.sources = {parseAssignment("4+200*(2*x+2*y+z)")};
        EXPECT_LT(errorOf(mesh, setup, u), 1e-10);
    });
}

TEST(SecondOrder, CurvedCellsReproduceAConstantStress) {
    forEachSecondOrder([&](const Filling& filling, bool withCentres) {
        const Mesh mesh = mapped(raised(boxMesh(filling, 4), withCentres), [&](Point p) {
            const bool isFlat = shapeOf(filling.front()).dim == 2;
            p = bent({p[0], p[1], isFlat ? 0.5 : p[2]});
            return Point{p[0], p[1], isFlat ? 0 : p[2]};
        });
        const std::string u = mesh.dim == 2 ? "x+2*y,3*x-4*y" : "x+2*y+z,3*x-4*y,5*x+y+2*z";
        const ProblemSetup setup = setupOf({"material 2.5,0.25", "fix left=" + u, "fix sides=" + u,
                                            mesh.dim == 2 ? "flux right=-1,5" : "flux right=1,5,6"},
                                           Physics::elasticity);
        EXPECT_LT(errorOf(mesh, setup, u), 1e-10);
    });
}

TEST(SecondOrder, EachPhysicsIsOfThirdOrder) {
    forEachSecondOrder([&](const Filling& filling, bool withCentres) {
        const bool isFlat = shapeOf(filling.front()).dim == 2;
        const Mesh mesh = raised(boxMesh(filling, isFlat || filling.size() > 1 ? 4 : 3, 0.05), withCentres);
        const std::string u = "sin(2*x+y)*exp(z)";
        EXPECT_NEAR(
            orderOf(mesh,
                    setupOf({"velocity 1+y,2,0",
                             "source (4+2*y)*cos(2*x+y)*exp(z)+" + std::string(isFlat ? "5*" : "4*") + u, "fix " + u},
                            Physics::convectionDiffusion),
                    u),
            3, 0.25);
        const std::string w = "exp(x)*sin(y)+x*z";
        EXPECT_NEAR(orderOf(mesh, setupOf({"coefficient 1+x", "source -(exp(x)*sin(y)+z)", "fix " + w}), w), 3, 0.25);
        const std::string v = isFlat ? "sin(x+y),x*y^2" : "sin(x+y),x*y^2,exp(z)+x*z";
        const std::string force =
            isFlat ? "4*sin(x+y)-4*y,2*sin(x+y)-6*x" : "4*sin(x+y)-4*y-2,2*sin(x+y)-6*x,-3*exp(z)";
        EXPECT_NEAR(
            orderOf(mesh, setupOf({"material 2.5,0.25", "source " + force, "fix " + v}, Physics::elasticity), v), 3,
            0.25);
    });
}

/// A quarter of the ring between two ellipses: left is the inner one and right the outer.
Mesh quarterRing(Mesh box, const std::array<double, 4>& axes) {
    return mapped(std::move(box), [&](const Point& p) {
        return Point{std::lerp(axes[0], axes[2], p[0]) * std::cos(pi / 2 * p[1]),
                     std::lerp(axes[1], axes[3], p[0]) * std::sin(pi / 2 * p[1]), p[2]};
    });
}

TEST(SecondOrder, RefinementKeepsTheCurves) {
    forEachSecondOrder([&](const Filling& filling, bool withCentres) {
        const auto coarse =
            std::make_shared<const Mesh>(quarterRing(raised(boxMesh(filling, 4), withCentres), {1, 1, 2, 2}));
        EXPECT_NEAR(measureOf(*coarse), 0.75 * pi, 5e-4);
        EXPECT_NEAR(measureOf(*refine(coarse, 1, 1)), measureOf(*coarse), 1e-4);
        EXPECT_LT(measureOf(*firstOrderOf(coarse)), 0.74 * pi);
    });
}

/// Of the node nearest to a place, the stress.
std::vector<double> stressAt(const Problem& problem, const std::vector<double>& x, const Point& place) {
    const std::vector<Point>& points = problem.mesh->points;
    const auto node =
        std::ranges::min_element(points, {}, [&](const Point& p) { return length(p - place); }) - points.begin();
    const std::vector<double> stresses = deriveFields(problem, x).flux;
    return {stresses.begin() + 6 * node, stresses.begin() + 6 * node + 6};
}

// With the radii 1 and 2 and a pressure of 3 inside, the hoop stress there is 5, and in plane strain the bore widens by
// (1 + nu) (5 - 2 nu) / E.
TEST(Benchmarks, LamesThickCylinder) {
    for (const CellType type : {triangle, quad}) {
        const auto ring = problemOn(
            quarterRing(raised(boxMesh({type}, 12), true), {1, 1, 2, 2}),
            setupOf({"material 1000,0.3", "fix @1.5,0:y=0", "fix @0,1.5:x=0", "flux left:n=-3"}, Physics::elasticity));
        const std::vector<double> x = solve(*ring);
        EXPECT_NEAR(summarise(*ring, x).max / (1.3 * 4.4e-3), 1, 1e-3);
        EXPECT_NEAR(stressAt(*ring, x, {1, 0, 0})[1] / 5, 1, 0.02);
    }
    for (const auto& [degree, poisson] : {std::pair(1, 0.3), {2, 0.3}, {1, 0.4999}}) {
        ProblemSetup setup =
            setupOf({fmt::format("material 1000,{}", poisson), "fix sides:y=0", "flux left:n=-3"}, Physics::elasticity);
        setup.axisymmetric = true;
        setup.degree = degree;
        const auto pipe =
            problemOn(mapped(boxMesh({quad}, 48), [](const Point& p) { return p + Point{1, 0, 0}; }), setup);
        const std::vector<double> x = solve(*pipe);
        EXPECT_NEAR(summarise(*pipe, x).max / ((1 + poisson) * (5 - 2 * poisson) * 1e-3), 1, 2e-3)
            << degree << " " << poisson;
        EXPECT_NEAR(stressAt(*pipe, x, {1, 0.5, 0})[2] / 5, 1, 0.02) << degree << " " << poisson;
    }
}

// Lame's radial stress does not depend on nu. It is -3 at the bore, and 0 outside.
TEST(Benchmarks, ARubberCylinderHasTheRightPressure) {
    for (const CellType type : {triangle, quad})
        for (const bool withCentres : {false, true}) {
            ProblemSetup setup =
                setupOf({"material 1000,0.4999", "fix sides:y=0", "flux left:n=-3"}, Physics::elasticity);
            setup.axisymmetric = true;
            const auto pipe = problemOn(mapped(raised(boxMesh({type}, type == quad ? 8 : 16), withCentres),
                                               [](const Point& p) { return p + Point{1, 0, 0}; }),
                                        setup);
            const std::vector<double> x = solve(*pipe);
            EXPECT_NEAR(stressAt(*pipe, x, {1, 0.5, 0})[0], -3, type == quad ? 0.15 : 0.25) << nameOf({type});
            EXPECT_NEAR(stressAt(*pipe, x, {2, 0.5, 0})[0], 0, 0.15) << nameOf({type});
        }
}

TEST(Benchmarks, TheLargestStressIsThatOfOneMaterial) {
    // A stiff fibre, one cell wide, is stretched by 0.001 with all the rest.
    Mesh mesh = boxMesh({quad}, 4);
    mesh.regions = {{"fibre", 9, {1, 5, 9, 13}}};
    const auto composite =
        problemOn(mesh, setupOf({"material 2e3,0", "material fibre=2e5,0", "fix 0,0.001*y"}, Physics::elasticity));
    EXPECT_NEAR(summariseModel(*composite, solve(*composite)).largestFlux, 200, 1e-6);
}

// The target of NAFEMS's test LE1 is 92.7 MPa at the point D.
TEST(Benchmarks, TheEllipticMembrane) {
    for (const CellType type : {triangle, quad}) {
        ProblemSetup setup =
            setupOf({"material 210e3,0.3", "fix @2.6,0:y=0", "fix @0,2:x=0", "flux right:n=10"}, Physics::elasticity);
        setup.planeStress = true;
        const auto membrane = problemOn(quarterRing(raised(boxMesh({type}, 32), false), {2, 1, 3.25, 2.75}), setup);
        EXPECT_NEAR(stressAt(*membrane, solve(*membrane), {2, 0, 0})[1] / 92.7, 1, 0.02);
    }
}

TEST(Axisymmetry, ASolidOfRevolutionConvergesAtTheOrderOfItsElements) {
    for (const CellType type : {triangle, quad})
        for (const int degree : {1, 2}) {
            const std::string u = "cos(x^2)*exp(y)";
            ProblemSetup heat = setupOf({"source (4*sin(x^2)+(4*x^2-1)*cos(x^2))*exp(y)", "fix " + u});
            // With both of Lame's constants 1, the force is -(3 grad div u - curl curl u).
            ProblemSetup elastic =
                setupOf({"material 2.5,0.25", "source -24*x,-3*exp(y)", "fix x^3,exp(y)"}, Physics::elasticity);
            ProblemSetup patch = setupOf({"material 2.5,0.25", "fix right=x,3*y", "flux @0.5,1:n=11", "fix @0.5,0:y=0"},
                                         Physics::elasticity);
            for (ProblemSetup* setup : {&heat, &elastic, &patch}) {
                setup->axisymmetric = true;
                setup->degree = degree;
            }
            const Mesh mesh = boxMesh({type}, 4, 0.1);
            EXPECT_NEAR(orderOf(mesh, heat, u), degree + 1, 0.2);
            EXPECT_NEAR(orderOf(mesh, elastic, "x^3,exp(y)"), degree + 1, 0.2);
            EXPECT_LT(errorOf(mesh, patch, "x,3*y"), 1e-11);
        }
}

/// Ten times as long as thick, in two cells each way, and bent by the stress 2y - 1 at its end.
std::shared_ptr<const Problem> bentBeam(CellType type, double poisson, int degree = 0) {
    ProblemSetup setup =
        setupOf({fmt::format("material 1,{}", poisson), "fix left:x=0", "flux right:x=2*y-1"}, Physics::elasticity);
    const bool isFlat = shapeOf(type).dim == 2;
    // The exact displacements of the root, so that it does not stiffen the beam.
    setup.fixes.push_back(parseAssignment(isFlat ? fmt::format("left:y=-{}*(y-0.5)^2", poisson * (1 + poisson))
                                                 : fmt::format("left:y=-{}*((y-0.5)^2-(z-0.5)^2)", poisson)));
    if (!isFlat)
        setup.fixes.push_back(parseAssignment(fmt::format("left:z=-2*{}*(y-0.5)*(z-0.5)", poisson)));
    setup.degree = degree;
    return problemOn(mapped(boxMesh({type}, 2), [](const Point& p) { return Point{10 * p[0], p[1], p[2]}; }), setup);
}

double sagOf(const Problem& beam) {
    const auto tip =
        std::ranges::find(beam.mesh->points, Point{10, 0.5, beam.mesh->dim == 2 ? 0 : 0.5}) - beam.mesh->points.begin();
    return -beam.dofs.fields[0].nodes.solutionAtNodes(solve(beam))[tip * beam.mesh->dim + 1];
}

TEST(Locking, QuadrilateralsAndHexahedraBendExactly) {
    for (const double poisson : {0.3, 0.499}) {
        EXPECT_NEAR(sagOf(*bentBeam(quad, poisson)) / (100 * (1 - poisson * poisson)), 1, 1e-6);
        EXPECT_NEAR(sagOf(*bentBeam(hexahedron, poisson)) / 100, 1, 1e-6);
    }
    EXPECT_FALSE(hasFinding(*bentBeam(hexahedron, 0.499), "locking"));
}

TEST(Locking, SimplicesGetAFindingWhoseRemedyMendsThem) {
    const auto stiff = bentBeam(tetra, 0.3);
    EXPECT_LT(sagOf(*stiff), 50);
    const auto finding = std::ranges::find(stiff->findings, "locking", &Finding::code);
    ASSERT_NE(finding, stiff->findings.end());
    const auto mended = bentBeam(tetra, 0.3, finding->runs.at(0).degree);
    EXPECT_NEAR(sagOf(*mended), 100, 1e-4);
    EXPECT_FALSE(hasFinding(*mended, "locking"));
    const auto block = [](const char* material) {
        return problemOn(boxMesh({triangle}, 8), setupOf({material, "fix left=0"}, Physics::elasticity));
    };
    EXPECT_FALSE(hasFinding(*block("material steel"), "locking"));
    EXPECT_TRUE(hasFinding(*block("material rubber"), "locking"));
}

TEST(Reactions, BalanceTheLoads) {
    ProblemSetup setup =
        setupOf({"thickness 2", "source 0,-3", "flux right:x=5", "load @1,1=1,2", "fix left=0"}, Physics::elasticity);
    for (const int degree : {1, 2}) {
        setup.degree = degree;
        const auto plate = problemOn(boxMesh({triangle, quad}, 4, 0.1), setup);
        const ModelSummary summary = summariseModel(*plate, solve(*plate));
        ASSERT_EQ(summary.reactions.size(), 1U);
        EXPECT_LT(length(summary.reactions[0].total - Point{-11, 4, 0}), 1e-8);
        EXPECT_LT(length(summary.load - Point{11, -4, 0}), 1e-12);
    }
    // A wall and a film in series: 90 / (1/2 + 1/4) flows through.
    const auto wall =
        problemOn(boxMesh({tetra}, 3, 0.1), setupOf({"coefficient 2", "source 0", "fix left=100", "robin right=4,10"}));
    const ModelSummary summary = summariseModel(*wall, solve(*wall));
    EXPECT_NEAR(summary.reactions.at(0).total[0], 120, 1e-8);
    EXPECT_NEAR(summary.load[0], -120, 1e-8);
    EXPECT_NEAR(summary.largestFlux, 120, 1e-7);
    EXPECT_LT(summary.error, 1e-8);
}

// By Galerkin orthogonality, the error's energy is the exact solution's, pi² / 2, less the computed one's.
TEST(DiscretisationError, IsEstimatedWithinAFactorOfOneAndAHalf) {
    for (const CellType type : {triangle, quad})
        for (const int degree : {1, 2}) {
            ProblemSetup setup = setupOf({"source 2*pi^2*sin(pi*x)*sin(pi*y)"});
            setup.degree = degree;
            const auto problem = problemOn(boxMesh({type}, 12, 0.1), setup);
            const std::vector<double> x = solve(*problem);
            const double exact = std::sqrt(
                1 - std::inner_product(x.begin(), x.end(), problem->system->rhs.begin(), 0.0) / (pi * pi / 2));
            const ModelSummary summary = summariseModel(*problem, x);
            EXPECT_NEAR(std::log(summary.error / exact), 0, std::log(1.5)) << shapeOf(type).name << degree;
            EXPECT_NEAR(std::log10(summary.residualFloor / exact), -1, 0.3);
        }
}

} // namespace
} // namespace residua::test
