#pragma once

// From the node of each row to a DofMap and to the near-null space. The rows of one field at one node are its
// components, in their order.

#include "engine/model/problem.hpp"

namespace residua {

constexpr int mostComponents = 16;

inline std::size_t fieldOfRow(const LinearSystem& system, Index row) {
    return system.fieldOf.empty() ? 0 : system.fieldOf[row];
}
/// How many rows each field has.
std::vector<Index> fieldSizes(const Problem& problem);

/// The node of each row where nothing places them: a field's next NodeMap::components rows make the next node.
std::vector<Index> nodesInTurn(const Problem& problem);

/// Fills each field's NodeMap, but for its weights, on the field's mesh. A row's node may be negative for none.
void mapNodes(Problem& problem, std::span<const Index> nodeOfRow);
/// The nodes that have rows of a field, ascending.
std::vector<Index> nodesOfField(const Problem& problem, std::size_t field, std::span<const Index> nodeOfRow);
/// Has a field drawn as points, at those nodes of `whole`.
void drawAsPoints(Problem& problem, std::size_t field, const Mesh& whole, std::span<const Index> nodeOfRow);

/// LinearSystem::nearNullSpace: the `given` modes, if any; else rigid motions for each field whose components are
/// coupled and as many as the `dim` of its places, which may be 0; else a translation for each component.
/// Unless modes are given, there are none if all fields are scalar, or if some node lacks rows or has them apart.
NearNullSpace nearNullSpaceOf(const Problem& problem, std::span<const Index> nodeOfRow, int dim, NearNullSpace given);

} // namespace residua
