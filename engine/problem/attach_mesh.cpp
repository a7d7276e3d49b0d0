#include "engine/problem/attach_mesh.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/io/load.hpp"
#include "engine/mesh/measure.hpp"
#include "engine/mesh/order.hpp"
#include "engine/mesh/topology.hpp"
#include "engine/model/nodes.hpp"
#include "engine/problem/match_mesh.hpp"
#include "engine/problem/mesh_findings.hpp"
#include "engine/problem/mesh_fit.hpp"
#include "engine/problem/node_maps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace residua::fem {
namespace {

void note(Problem& problem, const std::string& message, const std::string& remedy = "") {
    problem.findings.push_back({"mesh-mapping", Severity::note, message, remedy, {}});
}

/// Spreads the unknowns of a matrix evenly over all the nodes of a mesh, or over just those inside it.
class EvenSpread {
public:
    /// Each field is spread by itself if all fit that way, and otherwise the matrix as a whole.
    EvenSpread(Problem& problem, TaskControl& control) : problem_(problem), all_(problem.mesh->nodes()) {
        const Mesh& mesh = *problem.mesh;
        const int each = rowsPerUnknown(problem);
        const Index unknowns = problem.system->matrix->rows / each;
        std::iota(all_.begin(), all_.end(), 0);
        sizes_ = fieldSizes(problem);
        for (Index& size : sizes_)
            size /= each;
        if (!std::ranges::all_of(sizes_, [&](Index size) { return fitsAll(size); }))
            inner_ = innerNodes(mesh, control);
        if (!std::ranges::all_of(sizes_, [&](Index size) { return fits(size); }))
            sizes_ = {unknowns};
        if (!fits(sizes_[0]))
            throw InputError(
                problem.setup.mesh,
                fmt::format("the matrix has {}, but the mesh has {} nodes{}. The rows must be 1 to {} times the "
                            "nodes or corners, or --coordinates must give the place or --node-index the node of each",
                            counted(unknowns, "row"), mesh.nodes() + mesh.higherOrderNodes,
                            mesh.higherOrderNodes > 0 ? fmt::format(", {} of them corners", mesh.nodes()) : "",
                            mostComponents));
        if (!std::ranges::all_of(sizes_, [&](Index size) { return fitsAll(size); }))
            note(problem,
                 fmt::format("The matrix is taken to cover the {} of the mesh, with zero on the boundary.",
                             counted(std::ssize(inner_), "inner node")),
                 "If it does not, list the node of each row in an index file.");
    }

    /// The node of each row.
    std::vector<Index> nodes(UnknownOrder order) const {
        const int each = rowsPerUnknown(problem_);
        std::vector<Index> nodeOfRow(problem_.system->matrix->rows), seen(sizes_.size());
        for (Index row = 0; row < std::ssize(nodeOfRow); ++row) {
            const std::size_t field = sizes_.size() > 1 ? fieldOfRow(*problem_.system, row) : 0;
            const std::vector<Index>& nodes = fitsAll(sizes_[field]) ? all_ : inner_;
            const Index unknown = seen[field]++ / each;
            nodeOfRow[row] = nodes[order == UnknownOrder::blocks ? unknown % nodes.size()
                                                                 : unknown / (sizes_[field] / nodes.size())];
        }
        return nodeOfRow;
    }

private:
    bool fitsAll(Index size) const { return size % std::ssize(all_) == 0 && size / std::ssize(all_) <= mostComponents; }
    bool fits(Index size) const {
        return fitsAll(size) || size == std::ssize(inner_) || size == problem_.mesh->dim * std::ssize(inner_);
    }

    const Problem& problem_;
    std::vector<Index> all_, inner_;
    std::vector<Index> sizes_; ///< the unknowns of each field, or of the whole matrix
};

std::vector<Index> nodesByIndex(Problem& problem, TaskControl& control) {
    const Mesh& mesh = *problem.mesh;
    const std::string& path = problem.setup.nodeIndex;
    const std::vector<double> numbers = loadVector(path, control);
    const int each = rowsPerUnknown(problem);
    if (const Index rows = problem.system->matrix->rows / each; std::ssize(numbers) != rows)
        throw InputError(path, fmt::format("it lists {}, but the matrix has {}", counted(std::ssize(numbers), "node"),
                                           counted(rows, "row")));

    std::unordered_map<double, Index> nodeOfId(mesh.nodes());
    for (Index node = 0; node < mesh.nodes(); ++node)
        nodeOfId.emplace(static_cast<double>(mesh.nodeIds[node]), node);
    // The numbers of nodes beyond the second order are not kept, but there can be only so many of them.
    const std::size_t mostIds = nodeOfId.size() + mesh.higherOrderNodes;
    std::vector<Index> nodeOfRow;
    for (const double number : numbers) {
        nodeOfRow.insert(nodeOfRow.end(), each, nodeOfId.try_emplace(number, offMesh).first->second);
        if (nodeOfId.size() > mostIds || number != std::floor(number))
            throw InputError(path, fmt::format("entry {} is {}, and no cell of the mesh has that node; its nodes are "
                                               "numbered from {} to {}",
                                               nodeOfRow.size() / each, number, std::ranges::min(mesh.nodeIds),
                                               std::ranges::max(mesh.nodeIds)));
    }
    if (const auto hidden = std::ranges::count(nodeOfRow, offMesh); hidden > 0)
        note(problem,
             fmt::format("Solved but not drawn: {} at no corner or mid node of a cell.", counted(hidden / each, "row")),
             "To draw them, give the place of each row with --coordinates instead.");
    return nodeOfRow;
}

/// Refuses a mesh on which the fields would be drawn scrambled, and reports single nodes that seem out of place.
/// `spread` is unset if a file placed the rows.
void checkFit(Problem& problem, std::vector<Index> nodeOfRow, const std::optional<EvenSpread>& spread, bool mayMisfit,
              TaskControl& control) {
    for (Index row = 0; row < std::ssize(nodeOfRow); ++row)
        if (problem.dofs.fields[fieldOfRow(*problem.system, row)].mesh)
            nodeOfRow[row] = offMesh;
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
        "each row with --node-index, or its place with --coordinates";
    const bool inBlocks = problem.setup.unknownOrder == UnknownOrder::blocks;
    if (!problem.setup.coordinates.empty())
        cause = "Check that --coordinates lists the places in the order of the rows";
    else if (!spread)
        cause = "Check that --node-index lists each row's node by its number in this mesh file";
    else if (const auto other = spread->nodes(inBlocks ? UnknownOrder::interleaved : UnknownOrder::blocks);
             !fitOf(matrix, mesh, other, control).isScrambled())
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
    const Index unknowns = problem.system->matrix->rows / rowsPerUnknown(problem);
    const bool rowsAgree = !problem.setup.nodeIndex.empty() || unknowns % mesh.nodes() == 0;
    return hasOwnPoints && !rowsAgree ? loadInput(path, {InputKind::mesh, ""}, control) : apart;
}

/// Whether the rows lie on the mid nodes of a mesh as well as on its `corners`.
bool coversMidNodes(const Problem& problem, const Mesh& mesh, const Mesh& corners, TaskControl& control) {
    if (mesh.degree() == 1)
        return false;
    if (!problem.setup.nodeIndex.empty()) {
        const std::unordered_set<double> ids(corners.nodeIds.begin(), corners.nodeIds.end());
        return !std::ranges::all_of(loadVector(problem.setup.nodeIndex, control),
                                    [&](double id) { return ids.contains(id); });
    }
    const Index unknowns = problem.system->matrix->rows / rowsPerUnknown(problem);
    return unknowns % mesh.nodes() == 0 && (unknowns % corners.nodes() != 0 || unknowns / corners.nodes() > mesh.dim);
}

/// A field that has no row at any mid node, as the pressure of Taylor-Hood elements, is drawn on the corners.
void drawOnCorners(Problem& problem, std::span<const Index> nodeOfRow, TaskControl& control) {
    const Mesh& mesh = *problem.mesh;
    const auto corners =
        std::make_shared<const Mesh>(Mesh{mesh.dim, mesh.points, mesh.nodeIds, cornersOnly(mesh.cells), {}, {}});
    const CellSurvey survey = surveyCells(*corners, control);
    for (std::size_t field = 0; field < problem.dofs.fields.size(); ++field)
        if (std::ranges::all_of(nodesOfField(problem, field, nodeOfRow),
                                [&](Index node) { return survey.hasSupport[node]; })) {
            problem.dofs.fields[field].mesh = corners;
            problem.dofs.fields[field].nodes.weights = survey.weights;
        }
}

/// Sets each field's components to the most rows that it has at a node.
void countComponents(Problem& problem, std::span<const Index> nodeOfRow, const std::vector<bool>& isSized) {
    const Mesh& mesh = *problem.mesh;
    const int each = rowsPerUnknown(problem);
    for (std::size_t field = 0; field < isSized.size(); ++field) {
        std::vector<int> rowsAt(mesh.nodes());
        for (Index row = 0; row < std::ssize(nodeOfRow); ++row)
            if (const Index node = nodeOfRow[row];
                node != offMesh && fieldOfRow(*problem.system, row) == field && ++rowsAt[node] > mostComponents * each)
                throw InputError(problem.setup.nodeIndex,
                                 fmt::format("node {} has more than {} rows, which is the limit", mesh.nodeIds[node],
                                             mostComponents));
        const int most = std::max(each, std::ranges::max(rowsAt));
        if (std::exchange(problem.dofs.fields[field].nodes.components, most) != most && isSized[field])
            throw InputError(problem.setup.mesh,
                             fmt::format("its nodes have {} each, which does not fit --block-size {}",
                                         counted(most / each, "unknown"), problem.setup.blockSize));
    }
}

} // namespace

std::vector<Index> attachMesh(Problem& problem, const std::optional<Sites>& sites, const std::vector<bool>& isSized,
                              TaskControl& control) {
    const auto input = loadMeshFor(problem, control);
    problem.mesh = firstOrderOf(input->mesh);
    if (!sites && coversMidNodes(problem, *input->mesh, *problem.mesh, control))
        problem.mesh = input->mesh;
    problem.dofs.places = DofMap::Places::mesh;
    std::optional<EvenSpread> spread;
    std::vector<Index> nodeOfRow = sites ? matchToMesh(problem, *sites, control)
                                   : !problem.setup.nodeIndex.empty()
                                       ? nodesByIndex(problem, control)
                                       : spread.emplace(problem, control).nodes(problem.setup.unknownOrder);
    if (!sites)
        countComponents(problem, nodeOfRow, isSized);
    if (!input->isKnownToFit)
        checkFit(problem, nodeOfRow, spread, input->mayMisfit, control);
    if (problem.mesh->degree() > 1 && problem.dofs.fields.size() > 1)
        drawOnCorners(problem, nodeOfRow, control);
    mapNodes(problem, nodeOfRow);
    const CellSurvey survey = surveyCells(*problem.mesh, control);
    for (DofField& field : problem.dofs.fields)
        if (!field.mesh)
            field.nodes.weights = survey.weights;
    reportCells(problem, survey, control);
    return nodeOfRow;
}

} // namespace residua::fem
