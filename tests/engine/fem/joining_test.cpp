// Cells with their own points, parts that touch, and a matrix on a mesh that is not its own.

#include "engine/io/formats.hpp"
#include "engine/io/vtu_writer.hpp"
#include "engine/mesh/touching_parts.hpp"
#include "tests/engine/fem/boxes.hpp"
#include "tests/engine/io/loading.hpp"

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <sstream>

namespace residua::test {
namespace {

using namespace fem;
using enum CellType;
using testing::HasSubstr;

/// Gives each cell and each facet copies of its points, which are off by up to `noise`.
Mesh takenApart(Mesh mesh, double noise) {
    const std::vector<Point> shared = std::exchange(mesh.points, {});
    const auto copy = [&](Cells& cells) {
        for (Index& node : cells.nodes) {
            const double k = mesh.nodes();
            mesh.points.push_back(shared[node] + noise * Point{std::sin(k), std::cos(k), 0});
            node = mesh.nodes() - 1;
        }
    };
    copy(mesh.cells);
    for (Boundary& boundary : mesh.boundaries)
        copy(boundary.facets);
    mesh.nodeIds.clear();
    return mesh;
}

const Finding* findingOf(const Problem& problem, std::string_view code) {
    const auto found = std::ranges::find(problem.findings, code, &Finding::code);
    return found == problem.findings.end() ? nullptr : &*found;
}

TEST(CellsWithTheirOwnPoints, AreJoinedWithTheirBoundaries) {
    for (const Filling& filling : allFillings())
        for (const double noise : {0.0, 1e-7}) {
            const Mesh whole = boxMesh(filling, 4, 0.2);
            const auto input = loadText("a.msh", gmshOf(takenApart(whole, noise)));
            EXPECT_EQ(input->mesh->nodes(), whole.nodes()) << nameOf(filling);
            EXPECT_EQ(outerFacets(*input->mesh).size(), outerFacets(whole).size()) << nameOf(filling);
            EXPECT_EQ(input->mesh->boundaries.at(0).facets.size(), whole.boundaries[0].facets.size());
            EXPECT_FALSE(hasNote(*input, "Left out"));
        }
}

TEST(CellsWithTheirOwnPoints, AreJoinedInOtherFormats) {
    const auto pentagons = loadText("a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv .5 2 0\nv 0 1 0\nf 1 2 3 4 5\n"
                                             "v 1 0 0\nv 2 0 0\nv 2 1 0\nv 1.5 2 0\nv 1 1 0\nf 6 7 8 9 10\n");
    EXPECT_EQ(pentagons->mesh->nodes(), 8);

    const auto quadratic =
        loadText("a.inp", "*NODE\n1,0,0\n2,2,0\n3,0,2\n4,1,0\n5,1,1\n6,0,1\n"
                          "7,2,0\n8,2,2\n9,0,2\n10,2,1\n11,1,2\n12,1,1\n"
                          "*ELEMENT,TYPE=CPS6\n1,1,2,3,4,5,6\n2,7,8,9,10,11,12\n*NSET,NSET=east\n7,8\n");
    EXPECT_EQ(quadratic->mesh->nodeIds, (std::vector<std::int64_t>{1, 2, 3, 4, 5, 6, 8, 10, 11}));
    EXPECT_EQ(quadratic->mesh->higherOrderNodes, 0);
    EXPECT_EQ(quadratic->mesh->boundaries.at(0).facets.nodes, (std::vector<Index>{1, 6}));

    if (!hasVtkReaders())
        return;
    const Mesh apart = takenApart(boxMesh({quad}, 6), 0);
    const PointArray zeros{"u", std::vector<double>(apart.nodes())};
    std::ostringstream vtu;
    VtuWriter(apart).write(vtu, {&zeros, 1});
    EXPECT_EQ(makeProblem(loadText("a.vtu", vtu.str()))->system->matrix->rows, 25);
}

Mesh besideEachOther(Mesh mesh, const Mesh& other, const std::function<Point(const Point&)>& moved) {
    const Index first = mesh.nodes();
    for (const Point& point : other.points) {
        mesh.points.push_back(moved(point));
        mesh.nodeIds.push_back(mesh.nodes());
    }
    for (Index cell = 0; cell < other.cells.size(); ++cell) {
        std::vector<Index> corners(other.cells[cell].begin(), other.cells[cell].end());
        for (Index& corner : corners)
            corner += first;
        mesh.cells.add(other.cells.types[cell], corners);
    }
    return mesh;
}

TEST(UnjoinedParts, StayApartAndAreFoundWhereTheyTouch) {
    const Mesh halves = besideEachOther(boxMesh({quad}, 2), boxMesh({triangle}, 2),
                                        [](const Point& point) { return point + Point{1, 0, 0}; });
    const auto problem = makeProblem(loadText("a.msh", gmshOf(halves)));
    EXPECT_EQ(problem->mesh->nodes(), 18);
    const Finding* finding = findingOf(*problem, "unjoined-parts");
    ASSERT_TRUE(finding);
    EXPECT_EQ(finding->severity, Severity::warning);
    EXPECT_EQ(finding->where, (std::vector<std::int64_t>{3, 6, 9, 10, 13, 16}));
}

TEST(UnjoinedParts, NeedNoMatchingNodesAndNoParticularUnit) {
    for (const CellType type : {triangle, quad, tetra, hexahedron})
        for (const double unit : {1e-9, 1.0, 1e9})
            for (const double gap : {0.0, 1e-7, 0.002}) {
                const Point shift{1 + gap, 0.17, shapeOf(type).dim == 3 ? 0.23 : 0};
                Mesh mesh = besideEachOther(boxMesh({type}, 2), boxMesh({type}, 3),
                                            [&](const Point& point) { return 0.2 * point + shift; });
                for (Point& point : mesh.points)
                    point = unit * point;
                const TouchingParts touching = findTouchingParts(mesh);
                EXPECT_EQ(touching.parts, gap < 1e-3 ? 2 : 0) << shapeOf(type).name << " " << unit << " " << gap;
                EXPECT_EQ(touching.nodes.size(), gap >= 1e-3 ? 0U : mesh.dim == 3 ? 16U : 4U);
            }
}

TEST(UnjoinedParts, IncludeARibThatStandsOnAPlate) {
    const Mesh tee = besideEachOther(boxMesh({quad}, 2), boxMesh({quad}, 2),
                                     [](const Point& p) { return Point{0.3, 0.1 + 0.7 * p[0], p[1]}; });
    EXPECT_EQ(findTouchingParts(tee).nodes, (std::vector<Index>{9, 10, 11}));
}

/// Unit couplings between the nodes of a square, numbered as boxMesh() does, that are up to `reach` steps apart.
Matrix stencilMatrix(Index side, Index reach, bool isPeriodic, Index components = 1) {
    std::vector<Matrix::Entry> entries;
    const auto steps = [&](Index a, Index b) {
        return std::min(std::abs(a - b), isPeriodic ? side - std::abs(a - b) : side);
    };
    for (Index row = 0; row < side * side * components; ++row)
        for (Index column = 0; column < side * side * components; ++column) {
            const Index a = row / components, b = column / components;
            if (steps(a % side, b % side) <= reach && steps(a / side, b / side) <= reach)
                entries.push_back({row, column, row == column ? 500.0 : -1.0});
        }
    return Matrix::fromEntries(side * side * components, side * side * components, entries);
}

Mesh renumbered(Mesh mesh, const std::function<Index(Index)>& newNumber) {
    const std::vector<Point> points = mesh.points;
    for (Index node = 0; node < mesh.nodes(); ++node)
        mesh.points[newNumber(node)] = points[node];
    std::ranges::transform(mesh.cells.nodes, mesh.cells.nodes.begin(), newNumber);
    mesh.boundaries.clear();
    return mesh;
}

std::shared_ptr<const Problem> attached(Matrix matrix, const Mesh& mesh, ProblemSetup setup = {}) {
    const ScratchFolder folder;
    setup.mesh = folder.write("a.msh", gmshOf(mesh));
    return makeProblem(std::make_shared<Input>(Input{.matrix = std::make_shared<Matrix>(std::move(matrix))}), setup);
}

auto isRefusedWith(const std::string& words) {
    return testing::ThrowsMessage<InputError>(testing::AllOf(HasSubstr("do not fit the matrix"), HasSubstr(words)));
}

TEST(MeshFit, AMatrixFitsTheMeshThatItWasAssembledOn) {
    for (const Filling& filling : allFillings())
        for (const Physics physics : {Physics::poisson, Physics::elasticity}) {
            const Mesh mesh = boxMesh(filling, 5, 0.2);
            const Matrix inner = *problemOn(mesh, setupOf({}, physics))->system->matrix;
            EXPECT_FALSE(findingOf(*attached(inner, mesh), "mesh-mismatch")) << nameOf(filling);
        }
}

TEST(MeshFit, WideStencilsDenseMatricesAndPeriodicConditionsFit) {
    const Mesh mesh = boxMesh({quad}, 9);
    for (const auto& [reach, isPeriodic] : {std::pair(2, false), {9, false}, {1, true}})
        EXPECT_FALSE(findingOf(*attached(stencilMatrix(10, reach, isPeriodic), mesh), "mesh-mismatch")) << reach;
}

TEST(MeshFit, RenumberedNodesAreRefused) {
    const std::function<Index(Index)> numberings[] = {
        [](Index node) { return node * 37 % 100; },
        [](Index node) { return node / 10 * 3 % 10 * 10 + node % 10; }, // only the order of the lines differs
        [](Index node) { return node < 50 ? node * 13 % 50 : node; }};
    for (const auto& numbering : numberings)
        EXPECT_THAT([&] { attached(stencilMatrix(10, 1, false), renumbered(boxMesh({quad}, 9), numbering)); },
                    isRefusedWith("list the node of each row with --node-index"));
}

TEST(MeshFit, AnIndexFilePutsRenumberedNodesRight) {
    const auto numbering = [](Index node) { return node * 37 % 100; };
    const Mesh mesh = renumbered(boxMesh({quad}, 9), numbering);
    std::string right, wrong;
    for (Index row = 0; row < 100; ++row) {
        right += fmt::format("{}\n", numbering(row) + 1);
        wrong += fmt::format("{}\n", row + 1);
    }
    const ScratchFolder folder;
    const Matrix matrix = stencilMatrix(10, 1, false);
    EXPECT_FALSE(findingOf(*attached(matrix, mesh, {.nodeIndex = folder.write("a.txt", right)}), "mesh-mismatch"));
    EXPECT_THAT([&] { attached(matrix, mesh, {.nodeIndex = folder.write("b.txt", wrong)}); },
                isRefusedWith("Check that --node-index"));
}

TEST(MeshFit, TheOtherOrderOfComponentsIsNamed) {
    EXPECT_THAT(
        [] { attached(stencilMatrix(10, 1, false, 2), boxMesh({quad}, 9), {.unknownOrder = UnknownOrder::blocks}); },
        isRefusedWith("fit with --node-order interleaved"));
}

TEST(MeshFit, AFewNodesOutOfPlaceAreShown) {
    const Mesh mesh =
        renumbered(boxMesh({quad}, 9), [](Index node) { return node == 22 || node == 77 ? 99 - node : node; });
    const auto problem = attached(stencilMatrix(10, 1, false), mesh);
    ASSERT_TRUE(findingOf(*problem, "mesh-mismatch"));
    EXPECT_EQ(findingOf(*problem, "mesh-mismatch")->where, (std::vector<std::int64_t>{23, 78}));
}

} // namespace
} // namespace residua::test
