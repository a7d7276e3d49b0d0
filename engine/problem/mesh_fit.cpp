#include "engine/problem/mesh_fit.hpp"

#include "engine/mesh/topology.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace residua::fem {
namespace {

constexpr std::string_view comparingStage = "Comparing the matrix with the mesh";

/// The couplings of a matrix between different nodes.
class NodeCouplings {
public:
    NodeCouplings(const Matrix& matrix, Index nodes, std::span<const Index> nodeOfRow)
        : matrix_(matrix), nodeOfRow_(nodeOfRow), firstRow_(nodes, noRow), nextRow_(matrix.rows, noRow) {
        for (Index row = 0; row < matrix.rows; ++row)
            if (nodeOfRow[row] != offMesh)
                nextRow_[row] = std::exchange(firstRow_[nodeOfRow[row]], row);
    }

    /// Calls visit(other node, magnitude) for each entry in the node's rows.
    template <class Visit>
    void forEach(Index node, const Visit& visit) const {
        for (Index row = firstRow_[node]; row != noRow; row = nextRow_[row])
            matrix_.forEachInRow(row, [&](Index column, double value) {
                if (const Index other = nodeOfRow_[column]; other != node && other != offMesh && value != 0)
                    visit(other, std::abs(value));
            });
    }

private:
    static constexpr Index noRow = -1;

    const Matrix& matrix_;
    std::span<const Index> nodeOfRow_;
    std::vector<Index> firstRow_, nextRow_; ///< a list of rows for each node
};

} // namespace

MeshFit fitOf(const Matrix& matrix, const Mesh& mesh, std::span<const Index> nodeOfRow, TaskControl& control) {
    const auto reportNowAndThen = [&](Index node) {
        if (node % (matrix.isDense() ? 64 : 8192) == 0)
            control.report(comparingStage, -1);
    };
    const NodeCouplings couplings(matrix, mesh.nodes(), nodeOfRow);
    // A fixed node has no row, or one of the identity, and its neighbours need not be coupled to it.
    std::vector<bool> isCoupled(mesh.nodes());
    for (Index node = 0; node < mesh.nodes(); ++node) {
        reportNowAndThen(node);
        couplings.forEach(node, [&](Index, double) { isCoupled[node] = true; });
    }

    MeshFit fit;
    const CellsAtNodes cellsAt(mesh.cells, mesh.nodes());
    // For each node, the last one of which it was found to be a neighbour, and to which it was found to be coupled.
    std::vector<Index> neighbourOf(mesh.nodes(), offMesh), coupledTo(mesh.nodes(), offMesh);
    std::vector<Index> neighbours;
    for (Index node = 0; node < mesh.nodes(); ++node) {
        reportNowAndThen(node);
        if (!isCoupled[node])
            continue;
        ++fit.coupledNodes;
        neighbours.clear();
        for (const Index cell : cellsAt[node])
            for (const Index other : mesh.cells.nodesOf(cell))
                if (std::exchange(neighbourOf[other], node) != node && other != node && isCoupled[other])
                    neighbours.push_back(other);
        double near = 0, far = 0;
        couplings.forEach(node, [&](Index other, double magnitude) {
            (neighbourOf[other] == node ? near : far) += magnitude;
            coupledTo[other] = node;
        });
        const auto isReached = [&](Index other) { return coupledTo[other] == node; };
        if (near < 2 * far && (neighbours.empty() || !std::ranges::all_of(neighbours, isReached)))
            fit.misplaced.push_back(node);
    }
    return fit;
}

} // namespace residua::fem
