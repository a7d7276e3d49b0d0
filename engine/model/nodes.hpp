#pragma once

// Which rows of a problem lie on which of its nodes.

#include "engine/model/problem.hpp"

namespace residua {

/// Where there is no mesh, the nodes are the rows.
Index nodeCount(const Problem& problem);
std::optional<Index> nodeOfRow(const Problem& problem, Index row);
/// The first unknown of a node; none if all its values are fixed.
std::optional<Index> rowOfNode(const Problem& problem, Index node);
/// Finding::nodes, or else those of its rows.
std::vector<Index> nodesOf(const Problem& problem, const Finding& finding);

} // namespace residua
