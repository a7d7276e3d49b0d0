#include "engine/components/traps.hpp"

#include <algorithm>
#include <ranges>

namespace residua {

std::vector<Index> Traps::runInto(const Trap& trap) const {
    std::vector<Index> run{trap.entry};
    while (previous[run.back()] != run.back())
        run.push_back(previous[run.back()]);
    std::ranges::reverse(run);
    return run;
}

std::vector<Digraph::Edge> Traps::edgesInto(std::size_t count) const {
    std::vector<Digraph::Edge> edges;
    std::vector<bool> isEntered(previous.size());
    for (const Trap& trap : std::span(all).first(std::min(count, all.size())))
        for (Index state = trap.entry; previous[state] != state && !isEntered[state]; state = previous[state]) {
            isEntered[state] = true;
            edges.push_back({previous[state], state});
        }
    return edges;
}

Traps findTraps(const Graph& graph, const Components& components, TaskControl& control) {
    const Digraph& adjacency = graph.adjacency;
    Traps traps{.all = {}, .previous = std::vector(adjacency.vertices(), Traps::unreached)};
    std::vector<Index> queue{*graph.initial};
    std::vector<bool> isEntered(components.count());
    traps.previous[queue[0]] = queue[0];
    for (Index k = 0, steps = 0, levelEnd = 1; k < std::ssize(queue); ++k) {
        if (k % 65536 == 0)
            control.report("Looking for traps", 1.0 * k / adjacency.vertices());
        if (k == levelEnd) {
            ++steps;
            levelEnd = static_cast<Index>(queue.size());
        }
        const Index state = queue[k], component = components.of[state];
        const bool isDeadlock = adjacency.successors(state).empty();
        if (!isEntered[component] && components.isSink(component) && (k > 0 || isDeadlock))
            traps.all.push_back({state, steps, isDeadlock});
        isEntered[component] = true;
        for (const Index next : adjacency.successors(state))
            if (traps.previous[next] == Traps::unreached) {
                traps.previous[next] = state;
                queue.push_back(next);
            }
    }
    traps.reached = static_cast<Index>(queue.size());
    return traps;
}

} // namespace residua
