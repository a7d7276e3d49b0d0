#include "engine/model/nodes.hpp"

#include <algorithm>

namespace residua {
namespace {

/// Empty for a node that the field's mesh lacks.
std::span<const Index> unknownsAt(const NodeMap& map, Index node) {
    const std::size_t first = static_cast<std::size_t>(node) * map.components;
    return first < map.unknownOf.size() ? std::span(map.unknownOf).subspan(first, map.components)
                                        : std::span<const Index>();
}

} // namespace

const std::shared_ptr<const Mesh>& meshOfField(const Problem& problem, std::size_t field) {
    const std::shared_ptr<const Mesh>& own = problem.dofs.fields[field].mesh;
    return own ? own : problem.mesh;
}

const Mesh& meshOfNodes(const Problem& problem) {
    const Mesh* largest = problem.mesh.get();
    for (const DofField& field : problem.dofs.fields)
        if (field.mesh && field.mesh->nodes() > largest->nodes())
            largest = field.mesh.get();
    return *largest;
}

Index nodeCount(const Problem& problem) {
    return problem.mesh ? meshOfNodes(problem).nodes() : problem.system ? problem.system->matrix->rows : 0;
}

bool hasNode(const Problem& problem, std::size_t field, Index node) {
    if (!problem.dofs.fields[field].mesh)
        return !problem.mesh || node < problem.mesh->nodes();
    const NodeMap& map = problem.dofs.fields[field].nodes;
    return node < std::ssize(map.weights) && (map.weights[node] > 0 || unknownsAt(map, node)[0] != NodeMap::noUnknown);
}

std::optional<Index> nodeOfRow(const Problem& problem, Index row) {
    const std::vector<Index> nodes = nodesOf(problem, {.rows = {row}});
    return nodes.empty() ? std::nullopt : std::optional(nodes.front());
}

std::optional<Index> rowOfNode(const Problem& problem, Index node) {
    if (node < 0 || node >= nodeCount(problem))
        return std::nullopt;
    const std::vector<Index> rows = rowsAtNodes(problem, {&node, 1});
    return rows.empty() ? std::nullopt : std::optional(rows.front());
}

std::vector<Index> rowsAtNodes(const Problem& problem, std::span<const Index> nodes) {
    std::vector<Index> rows;
    if (!problem.mesh)
        rows.assign(nodes.begin(), nodes.end());
    for (const DofField& field : problem.dofs.fields)
        for (const Index node : nodes)
            for (const Index row : unknownsAt(field.nodes, node))
                if (row != NodeMap::noUnknown)
                    rows.push_back(row);
    std::ranges::sort(rows);
    return rows;
}

std::vector<Index> nodesOf(const Problem& problem, const Finding& finding) {
    if (!finding.nodes.empty())
        return finding.nodes;
    std::vector<bool> wanted(problem.system->matrix->rows);
    for (const Index row : finding.rows)
        if (row >= 0 && row < std::ssize(wanted))
            wanted[row] = true;
    const auto holdsOne = [&](Index node) {
        for (const DofField& field : problem.dofs.fields)
            for (const Index row : unknownsAt(field.nodes, node))
                if (row != NodeMap::noUnknown && wanted[row])
                    return true;
        return false;
    };
    std::vector<Index> nodes;
    for (Index node = 0, count = nodeCount(problem); node < count; ++node)
        if (problem.mesh ? holdsOne(node) : static_cast<bool>(wanted[node]))
            nodes.push_back(node);
    return nodes;
}

int rowsPerUnknown(const Problem& problem) {
    return problem.system && problem.system->matrix->isComplex ? 2 : 1;
}

std::int64_t rowNumber(const Problem& problem, Index row) {
    return std::int64_t{row} / rowsPerUnknown(problem) + 1;
}

std::vector<std::int64_t> rowNumbers(const Problem& problem, std::span<const Index> rows) {
    std::vector<std::int64_t> numbers(rows.size());
    std::ranges::transform(rows, numbers.begin(), [&](Index row) { return rowNumber(problem, row); });
    if (!std::ranges::is_sorted(numbers))
        std::ranges::sort(numbers);
    numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
    return numbers;
}

} // namespace residua
