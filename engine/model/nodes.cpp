#include "engine/model/nodes.hpp"

namespace residua {

Index nodeCount(const Problem& problem) {
    return problem.mesh ? problem.mesh->nodes() : problem.system ? problem.system->matrix->rows : 0;
}

std::optional<Index> nodeOfRow(const Problem& problem, Index row) {
    const std::vector<Index> nodes = nodesOf(problem, {.rows = {row}});
    return nodes.empty() ? std::nullopt : std::optional(nodes.front());
}

std::optional<Index> rowOfNode(const Problem& problem, Index node) {
    if (node < 0 || node >= nodeCount(problem))
        return std::nullopt;
    if (!problem.mesh)
        return node;
    const NodeMap& map = problem.dofs.fields[0].nodes;
    for (int k = 0; k < map.components; ++k)
        if (const Index row = map.unknownOf[std::int64_t{node} * map.components + k]; row != NodeMap::noUnknown)
            return row;
    return std::nullopt;
}

std::vector<Index> nodesOf(const Problem& problem, const Finding& finding) {
    if (!finding.nodes.empty())
        return finding.nodes;
    std::vector<bool> wanted(problem.system->matrix->rows);
    for (const Index row : finding.rows)
        if (row >= 0 && row < std::ssize(wanted))
            wanted[row] = true;
    const NodeMap& map = problem.dofs.fields[0].nodes;
    const auto values = problem.mesh ? std::ssize(map.unknownOf) : std::ssize(wanted);
    std::vector<Index> nodes;
    for (std::int64_t k = 0; k < values; ++k) {
        const auto row = problem.mesh ? map.unknownOf[k] : static_cast<Index>(k);
        if (row == NodeMap::noUnknown || !wanted[row])
            continue;
        if (const auto node = static_cast<Index>(k / map.components); nodes.empty() || nodes.back() != node)
            nodes.push_back(node);
    }
    return nodes;
}

} // namespace residua
