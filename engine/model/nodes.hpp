#pragma once

// Which rows of a problem lie on which of its nodes.

#include "engine/model/problem.hpp"

namespace residua {

/// The cells that a field is drawn on; null if the nodes have no places.
const std::shared_ptr<const Mesh>& meshOfField(const Problem& problem, std::size_t field);
/// The mesh that has a point for every node of every field. The problem must have a mesh.
const Mesh& meshOfNodes(const Problem& problem);
/// Where there is no mesh, the nodes are the rows.
Index nodeCount(const Problem& problem);
/// Whether a field has a value at a node, be it an unknown or fixed.
bool hasNode(const Problem& problem, std::size_t field, Index node);

std::optional<Index> nodeOfRow(const Problem& problem, Index row);
/// The first unknown of a node; none if all its values are fixed.
std::optional<Index> rowOfNode(const Problem& problem, Index node);
/// The unknowns of all fields at these nodes, ascending.
std::vector<Index> rowsAtNodes(const Problem& problem, std::span<const Index> nodes);
/// Finding::nodes, or else those of its rows.
std::vector<Index> nodesOf(const Problem& problem, const Finding& finding);

/// 2 for the real equivalent of a complex matrix, otherwise 1.
int rowsPerUnknown(const Problem& problem);
/// What the user calls a row: it counts from 1, and both rows of a complex unknown have that unknown's number.
std::int64_t rowNumber(const Problem& problem, Index row);
/// Those numbers of some rows, ascending and each once.
std::vector<std::int64_t> rowNumbers(const Problem& problem, std::span<const Index> rows);

} // namespace residua
