#include "engine/fem/reactions.hpp"

#include "engine/fem/conditions.hpp"

#include <algorithm>

namespace residua::fem {
namespace {

/// Sums the nodal reactions by the place that holds each.
std::vector<Reaction> sumByPlace(const Places& places, const ProblemSetup& setup, int components,
                                 std::span<const double> nodal) {
    std::vector<Reaction> reactions;
    std::map<std::string, int> numbers;
    std::vector<int> holders(nodal.size(), -1);
    const auto hold = [&](const Assignment& fix, const std::vector<Index>& nodes) {
        const auto [entry, isNew] = numbers.try_emplace(fix.place, static_cast<int>(reactions.size()));
        if (isNew)
            reactions.push_back({fix.place});
        for (const std::int64_t node : nodes)
            for (int k = 0; k < components; ++k)
                if (fix.component == Assignment::all || fix.component == k)
                    holders[node * components + k] = entry->second;
    };
    if (const std::vector<Index> nodes = heldByDefault(places, setup); !nodes.empty())
        hold({}, nodes);
    for (const Assignment* fix : fixesInOrder(setup))
        hold(*fix, places.heldNodes(fix->place, fix->place));
    for (const Bridge& bridge : places.mesh().bridges) {
        const auto valueOf = [&](std::int64_t node) { return node * components + bridge.component % components; };
        if (holders[valueOf(bridge.node)] < 0)
            holders[valueOf(bridge.node)] = holders[valueOf(bridge.ends[0])];
    }
    for (std::size_t k = 0; k < nodal.size(); ++k)
        if (holders[k] >= 0)
            reactions[holders[k]].total[k % components] += nodal[k];
    return reactions;
}

} // namespace

Balance balanceOf(const Places& places, const ProblemSetup& setup, const Coefficients& given, const NodeMap& map,
                  std::span<const double> values, TaskControl& control) {
    const Cells& cells = places.mesh().cells;
    const int components = map.components;
    Balance balance{std::vector<double>(values.size()), {}};
    const auto valueOf = [&](std::span<const Index> nodes, int k) {
        return std::int64_t{nodes[k / components]} * components + k % components;
    };
    // The stiffness of a cell only moves a load about; a film, a flow and the term c u bring some in.
    const auto add = [&](std::span<const Index> nodes, const CellSystem& system, bool isConservative) {
        for (int row = 0; row < system.size; ++row) {
            double excess = -system.load(row);
            for (int column = 0; column < system.size; ++column)
                excess += system.matrix(row, column) * values[valueOf(nodes, column)];
            balance.load[row % components] += isConservative ? system.load(row) : -excess;
            if (map.unknownOf[valueOf(nodes, row)] == NodeMap::noUnknown)
                balance.nodal[valueOf(nodes, row)] += excess;
        }
    };

    std::vector<double> entries;
    for (Index cell = 0; cell < cells.size(); ++cell) {
        if (cell % 4096 == 0)
            control.report("Summing the reactions", static_cast<double>(cell) / cells.size());
        const auto nodes = cells.nodesOf(cell);
        const int size = static_cast<int>(nodes.size()) * components;
        const bool isConservative = given.velocity[cell].isZero() && given.reaction == 0;
        bool counts = !isConservative || !given.source[cell].isZero();
        for (int k = 0; k < size && !counts; ++k)
            counts = map.unknownOf[valueOf(nodes, k)] == NodeMap::noUnknown;
        if (!counts)
            continue;
        entries.assign(CellSystem::entriesFor(size), 0);
        integrateCell(given, cell, {size, entries.data()});
        add(nodes, {size, entries.data()}, isConservative);
    }
    forEachBoundaryTerm(
        places, setup, given,
        [&](const Assignment&, std::span<const Index> nodes, const CellSystem& system) { add(nodes, system, false); });
    balance.reactions = sumByPlace(places, setup, components, balance.nodal);
    return balance;
}

} // namespace residua::fem
