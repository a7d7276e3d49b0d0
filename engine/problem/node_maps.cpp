#include "engine/problem/node_maps.hpp"

#include "engine/base/room.hpp"
#include "engine/fem/rigid_motions.hpp"
#include "engine/mesh/point_cloud.hpp"
#include "engine/model/nodes.hpp"
#include "engine/problem/block_pattern.hpp"

#include <algorithm>
#include <numeric>

namespace residua {
namespace {

/// NearNullSpace::nodeStart for the stretches of rows that share a field and a node.
std::vector<Index> stretchesOf(const LinearSystem& system, std::span<const Index> nodeOfRow) {
    std::vector<Index> starts;
    for (Index row = 0; row < system.matrix->rows; ++row)
        if (row == 0 || nodeOfRow[row] < 0 || nodeOfRow[row] != nodeOfRow[row - 1] ||
            fieldOfRow(system, row) != fieldOfRow(system, row - 1))
            starts.push_back(row);
    starts.push_back(system.matrix->rows);
    return starts;
}

} // namespace

std::vector<Index> fieldSizes(const Problem& problem) {
    const LinearSystem& system = *problem.system;
    if (system.fieldOf.empty())
        return {system.matrix->rows};
    std::vector<Index> sizes(problem.dofs.fields.size());
    for (std::size_t field = 0; field < sizes.size(); ++field)
        sizes[field] = static_cast<Index>(std::ranges::count(system.fieldOf, static_cast<std::uint8_t>(field)));
    return sizes;
}

std::vector<Index> nodesInTurn(const Problem& problem) {
    struct OpenNode {
        Index node = 0;
        int room = 0;
    };
    std::vector<OpenNode> open(problem.dofs.fields.size());
    std::vector<Index> nodeOfRow(problem.system->matrix->rows);
    for (Index row = 0, nodes = 0; row < std::ssize(nodeOfRow); ++row) {
        const std::size_t field = fieldOfRow(*problem.system, row);
        if (open[field].room == 0)
            open[field] = {nodes++, problem.dofs.fields[field].nodes.components};
        --open[field].room;
        nodeOfRow[row] = open[field].node;
    }
    return nodeOfRow;
}

void mapNodes(Problem& problem, std::span<const Index> nodeOfRow) {
    for (std::size_t field = 0; field < problem.dofs.fields.size(); ++field) {
        NodeMap& map = problem.dofs.fields[field].nodes;
        const std::size_t nodes = meshOfField(problem, field)->nodes();
        const double values = static_cast<double>(nodes) * map.components;
        requireRoom(values, values * (sizeof(Index) + sizeof(double)));
        map.unknownOf.assign(nodes * map.components, NodeMap::noUnknown);
        map.fixedValues.assign(map.unknownOf.size(), 0);
    }
    for (Index row = 0; row < std::ssize(nodeOfRow); ++row) {
        if (nodeOfRow[row] < 0)
            continue;
        NodeMap& map = problem.dofs.fields[fieldOfRow(*problem.system, row)].nodes;
        const auto first = map.unknownOf.begin() + std::int64_t{nodeOfRow[row]} * map.components;
        *std::find(first, first + map.components - 1, NodeMap::noUnknown) = row;
    }
}

std::vector<Index> nodesOfField(const Problem& problem, std::size_t field, std::span<const Index> nodeOfRow) {
    std::vector<Index> nodes;
    for (Index row = 0; row < std::ssize(nodeOfRow); ++row)
        if (fieldOfRow(*problem.system, row) == field && nodeOfRow[row] >= 0)
            nodes.push_back(nodeOfRow[row]);
    if (!std::ranges::is_sorted(nodes))
        std::ranges::sort(nodes);
    nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
    return nodes;
}

void drawAsPoints(Problem& problem, std::size_t field, const Mesh& whole, std::span<const Index> nodeOfRow) {
    const std::vector<Index> nodes = nodesOfField(problem, field, nodeOfRow);
    DofField& drawn = problem.dofs.fields[field];
    drawn.mesh = std::make_shared<const Mesh>(fem::pointCloudOn(whole, nodes));
    drawn.nodes.weights.assign(whole.nodes(), 0);
    for (const Index node : nodes)
        drawn.nodes.weights[node] = 1;
}

NearNullSpace nearNullSpaceOf(const Problem& problem, std::span<const Index> nodeOfRow, int dim, NearNullSpace given) {
    const LinearSystem& system = *problem.system;
    const std::vector<DofField>& fields = problem.dofs.fields;
    NearNullSpace space = std::move(given);
    if (space.modes == 0 && std::ranges::all_of(fields, [](const DofField& f) { return f.nodes.components == 1; }))
        return {};
    const std::vector<Index>& starts = space.nodeStart = stretchesOf(system, nodeOfRow);
    if (space.modes > 0)
        return space;
    for (std::size_t k = 0; k + 1 < starts.size(); ++k)
        if (starts[k + 1] - starts[k] != fields[fieldOfRow(system, starts[k])].nodes.components)
            return {};

    std::vector<std::optional<fem::RigidMotions>> rigid(fields.size());
    for (int field = 0; field < std::ssize(fields); ++field) {
        const int components = fields[field].nodes.components;
        if (components == dim && dim > 1 && !system.matrix->isComplex &&
            !FieldBlock(system, field).keepsComponentsApart(dim))
            rigid[field].emplace(meshOfNodes(problem), dim);
        space.modes = std::max(space.modes, rigid[field] ? rigid[field]->count() : components);
    }
    requireRoom(0, static_cast<double>(system.matrix->rows) * space.modes * sizeof(double));
    space.values.resize(static_cast<std::size_t>(system.matrix->rows) * space.modes);
    for (std::size_t k = 0; k + 1 < starts.size(); ++k) {
        const std::optional<fem::RigidMotions>& motions = rigid[fieldOfRow(system, starts[k])];
        for (Index row = starts[k]; row < starts[k + 1]; ++row) {
            double* values = &space.values[std::int64_t{row} * space.modes];
            if (motions)
                motions->write(nodeOfRow[row], row - starts[k], values);
            else
                values[row - starts[k]] = 1;
        }
    }
    return space;
}

} // namespace residua
