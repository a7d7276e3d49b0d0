#pragma once

#include "engine/model/mesh.hpp"
#include "kernels/base/task_control.hpp"

#include <limits>

namespace residua::fem {

/// For each node, the cells that use it, ascending.
class CellsAtNodes {
public:
    CellsAtNodes(const Cells& cells, Index nodes);

    std::span<const Index> operator[](Index node) const {
        return {cells_.data() + start_[node], cells_.data() + start_[node + 1]};
    }

private:
    std::vector<Index> start_, cells_;
};

/// The faces of a solid cell, or the edges of a flat one, as lists of its corners. A line's ends are lines of no
/// length.
const Cells& facetsOf(CellType type);

/// The facets that belong to exactly one cell, by their corners.
Cells outerFacets(const Mesh& mesh, TaskControl& control = TaskControl::none());
Cells outerFacets(const Mesh& mesh, const CellsAtNodes& cellsAt, TaskControl& control);

/// Facets as parts of their cells.
struct Sides {
    Cells facets;             ///< with their mid nodes
    std::vector<Index> cells; ///< the first that each belongs to; `noNode` if there is none
};
Sides sidesOf(const Mesh& mesh, const CellsAtNodes& cellsAt, const Cells& facets);

/// The nodes of no outer facet, ascending.
std::vector<Index> innerNodes(const Mesh& mesh, TaskControl& control = TaskControl::none());

/// Identifies an edge or a face whatever the order of its nodes: they are sorted, each once, and padded with `noNode`.
using FacetKey = std::array<Index, 4>;
constexpr Index noNode = std::numeric_limits<Index>::max();
FacetKey keyOf(std::span<const Index> nodes);
std::vector<FacetKey> sortedKeys(const Cells& facets);

} // namespace residua::fem
