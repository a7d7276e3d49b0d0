#pragma once

#include "engine/model/mesh.hpp"
#include "kernels/base/task_control.hpp"
#include "kernels/sparse/matrix.hpp"

namespace residua::fem {

/// The node of a row that lies at no corner of a cell.
constexpr Index offMesh = -1;

/// How well the couplings of a matrix follow the cells of a mesh.
struct MeshFit {
    Index coupledNodes = 0;       ///< those whose rows are coupled to another node's, and so can be judged
    std::vector<Index> misplaced; ///< ascending

    /// Periodic conditions and ties couple a few nodes across the mesh; another numbering does so to most.
    bool isScrambled() const { return 5 * std::ssize(misplaced) > coupledNodes; }
};

/// Checks a matrix's numbering against a mesh. A node is in its place if two thirds of its couplings, by magnitude, go
/// to nodes that share a cell with it, or if it is coupled to all of those, as by a wide stencil or a dense matrix.
MeshFit fitOf(const Matrix& matrix, const Mesh& mesh, std::span<const Index> nodeOfRow, TaskControl& control);

} // namespace residua::fem
