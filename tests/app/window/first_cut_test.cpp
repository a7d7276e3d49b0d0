#include "app/views/field/first_cut.hpp"
#include "engine/io/load.hpp"
#include "engine/problem/make_problem.hpp"
#include "engine/run/race.hpp"
#include "tests/support/files.hpp"

namespace residua::test {
namespace {

/// The solution's largest value on the first cut, over that in the body.
double shareOnFirstCut(const std::shared_ptr<const Input>& input) {
    const auto problem = makeProblem(input);
    const RunRequest request{"cg+jacobi", Device::cpu(), {.tolerance = 1e-4}};
    const std::vector<double> field =
        problem->dofs.fields[0].nodes.solutionAtNodes(race(*problem, {&request, 1})[0]->frames.back()->solution);
    const Mesh& mesh = *problem->mesh;
    const Bounds box = boxOf(mesh.points);
    double largest = 0;
    for (const Surface::Corner& corner : sectionOf(mesh, firstCutOf(mesh, skinOf(mesh), box), box).corners)
        largest = std::max(largest, std::lerp(field[corner.from], field[corner.to], corner.share));
    return largest / std::ranges::max(field);
}

/// The cubes of a block of 24 a side that `isSolid` keeps.
std::shared_ptr<const Input> cubesWhere(const std::function<bool(int, int, int)>& isSolid) {
    constexpr int side = 24;
    Mesh mesh{.dim = 3};
    std::map<Point, Index> nodes;
    for (int cube = 0; cube < side * side * side; ++cube) {
        const int x = cube % side, y = cube / side % side, z = cube / side / side;
        std::vector<Index> corners;
        for (int corner = 0; corner < 8 && isSolid(x, y, z); ++corner) {
            const int across = (corner + 1) / 2 % 2, back = corner / 2 % 2, up = corner / 4;
            const auto [node, isNew] =
                nodes.try_emplace({1.0 * (x + across), 1.0 * (y + back), 1.0 * (z + up)}, mesh.nodes());
            if (isNew) {
                mesh.points.push_back(node->first);
                mesh.nodeIds.push_back(mesh.nodes());
            }
            corners.push_back(node->second);
        }
        if (!corners.empty())
            mesh.cells.add(CellType::hexahedron, corners);
    }
    return std::make_shared<const Input>(Input{.mesh = std::make_shared<const Mesh>(std::move(mesh))});
}

TEST(FirstCut, GoesThroughTheThickPartOfABodyThatIsThinInTheMiddle) {
    EXPECT_GT(
        shareOnFirstCut(cubesWhere([](int x, int y, int z) { return y < 2 || z < 2 || std::max({x, y, z}) < 9; })),
        0.8);
    const auto block = cubesWhere([](int /*x*/, int /*y*/, int z) { return z < 10; });
    const Mesh& mesh = *block->mesh;
    EXPECT_EQ(firstCutOf(mesh, skinOf(mesh), boxOf(mesh.points)), Cut::across(2));
}

TEST(FirstCut, MeetsTheFieldOfAPublicBracket) {
    REQUIRE_CORPUS();
    EXPECT_GT(shareOnFirstCut(loadInput(corpusPath("meshes/kiefer_bracket.vtu"))), 0.8);
}

} // namespace
} // namespace residua::test
