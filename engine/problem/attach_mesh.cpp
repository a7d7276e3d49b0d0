#include "engine/problem/attach_mesh.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/room.hpp"
#include "engine/base/text.hpp"
#include "engine/fem/rigid_motions.hpp"
#include "engine/io/load.hpp"
#include "engine/mesh/measure.hpp"
#include "engine/mesh/topology.hpp"
#include "engine/problem/mesh_findings.hpp"
#include "engine/problem/mesh_fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

namespace residua::fem {
namespace {

constexpr int mostComponents = 16;

void note(Problem& problem, const std::string& message, const std::string& remedy = "") {
    problem.findings.push_back({"mesh-mapping", Severity::note, message, remedy, {}});
}

std::vector<Index> innerNodes(const Mesh& mesh, TaskControl& control) {
    std::vector<Index> nodes(mesh.nodes());
    std::iota(nodes.begin(), nodes.end(), 0);
    const Cells outer = outerFacets(mesh, control);
    for (const Index node : outer.nodes)
        nodes[node] = offMesh;
    std::erase(nodes, offMesh);
    return nodes;
}

/// The nodes that have rows, if these are all the nodes or just those inside the mesh.
std::vector<Index> nodesByCount(Problem& problem, TaskControl& control) {
    const Mesh& mesh = *problem.mesh;
    const Index rows = problem.system->matrix->rows;
    std::vector<Index> nodes(mesh.nodes());
    std::iota(nodes.begin(), nodes.end(), 0);
    if (rows % mesh.nodes() != 0 || rows / mesh.nodes() > mostComponents) {
        nodes = innerNodes(mesh, control);
        if (rows != std::ssize(nodes) && rows != mesh.dim * std::ssize(nodes))
            throw InputError(
                problem.setup.mesh,
                fmt::format("the matrix has {}, but the mesh has {} nodes{}. The rows must be 1 to {} times the "
                            "corner nodes, or --node-index must list the node of each",
                            counted(rows, "row"), mesh.nodes() + mesh.higherOrderNodes,
                            mesh.higherOrderNodes > 0 ? fmt::format(", {} of them corners", mesh.nodes()) : "",
                            mostComponents));
        note(problem,
             fmt::format("The matrix is taken to cover the {} of the mesh, with zero on the boundary.",
                         counted(std::ssize(nodes), "inner node")),
             "If it does not, list the node of each row in an index file.");
    }
    return nodes;
}

/// The node of each row, if all `nodes` have equally many.
std::vector<Index> spreadRows(Index rows, const std::vector<Index>& nodes, bool inBlocks) {
    const std::size_t components = rows / nodes.size();
    std::vector<Index> nodeOfRow(rows);
    for (Index row = 0; row < rows; ++row)
        nodeOfRow[row] = nodes[inBlocks ? row % nodes.size() : row / components];
    return nodeOfRow;
}

std::vector<Index> nodesByIndex(Problem& problem, TaskControl& control) {
    const Mesh& mesh = *problem.mesh;
    const std::string& path = problem.setup.nodeIndex;
    const std::vector<double> numbers = loadVector(path, control);
    if (const Index rows = problem.system->matrix->rows; std::ssize(numbers) != rows)
        throw InputError(path, fmt::format("it lists {}, but the matrix has {}", counted(std::ssize(numbers), "node"),
                                           counted(rows, "row")));

    std::unordered_map<double, Index> nodeOfId(mesh.nodes());
    for (Index node = 0; node < mesh.nodes(); ++node)
        nodeOfId.emplace(static_cast<double>(mesh.nodeIds[node]), node);
    // The numbers of higher-order nodes are not kept, but there can be only so many of them.
    const std::size_t mostIds = nodeOfId.size() + mesh.higherOrderNodes;
    std::vector<Index> nodeOfRow;
    for (const double number : numbers) {
        nodeOfRow.push_back(nodeOfId.try_emplace(number, offMesh).first->second);
        if (nodeOfId.size() > mostIds || number != std::floor(number))
            throw InputError(path, fmt::format("entry {} is {}, and no cell of the mesh has that node; its nodes are "
                                               "numbered from {} to {}",
                                               nodeOfRow.size(), number, std::ranges::min(mesh.nodeIds),
                                               std::ranges::max(mesh.nodeIds)));
    }
    if (const auto hidden = std::ranges::count(nodeOfRow, offMesh); hidden > 0)
        note(problem, fmt::format("Solved but not drawn: {} at no corner of a cell.", counted(hidden, "row")));
    return nodeOfRow;
}

/// Refuses a mesh on which the fields would be drawn scrambled, and reports single nodes that seem out of place.
/// `nodes` are those that the rows were spread over; none if an index file placed them.
void checkFit(Problem& problem, std::span<const Index> nodeOfRow, const std::vector<Index>& nodes, bool mayMisfit,
              TaskControl& control) {
    const Matrix& matrix = *problem.system->matrix;
    const Mesh& mesh = *problem.mesh;
    const MeshFit fit = fitOf(matrix, mesh, nodeOfRow, control);
    if (fit.misplaced.empty())
        return;
    const std::string evidence =
        fmt::format("couples {} of {} to nodes with which they share no cell, first node {}", fit.misplaced.size(),
                    counted(fit.coupledNodes, "node"), mesh.nodeIds[fit.misplaced.front()]);
    if (!fit.isScrambled() || mayMisfit) {
        problem.findings.push_back({"mesh-mismatch",
                                    Severity::warning,
                                    "The matrix " + evidence + ".",
                                    "Periodic conditions and ties do that. Otherwise these nodes are numbered "
                                    "differently in the mesh, and their values are drawn in the wrong places.",
                                    {},
                                    {},
                                    fit.misplaced});
        return;
    }
    std::string cause =
        "The mesh's nodes are numbered otherwise than the rows, or it is another mesh; list the node of "
        "each row with --node-index";
    const bool inBlocks = problem.setup.unknownOrder == UnknownOrder::blocks;
    if (nodes.empty())
        cause = "Check that --node-index lists each row's node by its number in this mesh file";
    else if (!fitOf(matrix, mesh, spreadRows(matrix.rows, nodes, !inBlocks), control).isScrambled())
        cause = fmt::format("The rows fit with --node-order {}", inBlocks ? "interleaved" : "blocks");
    throw InputError(problem.setup.mesh, fmt::format("the cells do not fit the matrix, which {}. {}", evidence, cause));
}

/// Cells that each have their own points stay apart if the matrix has rows for all those points, or an index names
/// them.
std::shared_ptr<const Input> loadMeshFor(const Problem& problem, TaskControl& control) {
    const std::string& path = problem.setup.mesh;
    const auto apart = loadInput(path, {.preferred = InputKind::mesh, .keepsCellsApart = true}, control);
    if (!apart->mesh)
        throw InputError(path, fmt::format("--mesh needs a mesh, and this is a {}", kindName(apart->kind())));
    const Mesh& mesh = *apart->mesh;
    const bool hasOwnPoints = mesh.cells.size() > 1 && std::ssize(mesh.cells.nodes) == mesh.nodes();
    const bool rowsAgree = !problem.setup.nodeIndex.empty() || problem.system->matrix->rows % mesh.nodes() == 0;
    return hasOwnPoints && !rowsAgree ? loadInput(path, {InputKind::mesh, ""}, control) : apart;
}

} // namespace

void attachMesh(Problem& problem, TaskControl& control) {
    const Matrix& matrix = *problem.system->matrix;
    const std::string& path = problem.setup.mesh;
    if (!matrix.isSquare())
        throw InputError(path, fmt::format("only a square matrix can lie on a mesh, and this one has {} and {}",
                                           counted(matrix.rows, "row"), counted(matrix.cols, "column")));
    const auto input = loadMeshFor(problem, control);
    problem.mesh = input->mesh;
    problem.dofs.places = DofMap::Places::mesh;
    const Mesh& mesh = *problem.mesh;
    const bool isIndexed = !problem.setup.nodeIndex.empty();
    const std::vector<Index> nodes = isIndexed ? std::vector<Index>() : nodesByCount(problem, control);
    const std::vector<Index> nodeOfRow =
        isIndexed ? nodesByIndex(problem, control)
                  : spreadRows(matrix.rows, nodes, problem.setup.unknownOrder == UnknownOrder::blocks);

    // The rows of a node are its components, in their order.
    std::vector<int> rowsAt(mesh.nodes());
    for (const Index node : nodeOfRow)
        if (node != offMesh && ++rowsAt[node] > mostComponents)
            throw InputError(problem.setup.nodeIndex, fmt::format("node {} has more than {} rows, which is the limit",
                                                                  mesh.nodeIds[node], mostComponents));
    checkFit(problem, nodeOfRow, nodes, input->mayMisfit, control);
    NodeMap& map = problem.dofs.fields[0].nodes;
    map.components = std::max(1, std::ranges::max(rowsAt));
    const bool complete = std::ranges::all_of(rowsAt, [&](int rows) { return rows == 0 || rows == map.components; });
    const double values = static_cast<double>(mesh.nodes()) * map.components;
    requireRoom(values, values * (sizeof(Index) + sizeof(double)));
    map.unknownOf.assign(rowsAt.size() * map.components, NodeMap::noUnknown);
    map.fixedValues.resize(map.unknownOf.size());
    CellSurvey survey = surveyCells(mesh, control);
    map.weights = std::move(survey.weights);
    reportCells(problem, survey, control);
    for (Index row = matrix.rows - 1; row >= 0; --row)
        if (const Index node = nodeOfRow[row]; node != offMesh)
            map.unknownOf[node * map.components + --rowsAt[node]] = row;

    if (map.components != spaceDimOf(mesh))
        return;
    if (complete)
        problem.system->nearNullSpace = rigidBodyModes(mesh, map, matrix.rows);
    if (problem.system->nearNullSpace.modes == 0)
        note(problem, "Multigrid cannot use the rigid-body motions with this order of the unknowns.",
             "For elasticity, number all the unknowns of each node one after another.");
}

} // namespace residua::fem
