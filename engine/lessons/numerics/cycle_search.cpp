#include "engine/lessons/numerics/cycle_search.hpp"

#include "kernels/scc/algorithms.hpp"

#include <bitset>

namespace residua {

CycleSearch searchCycles(const Digraph& graph, std::string_view algorithm) {
    Executor exec(Device::cpu());
    scc::Labelling found = scc::label(scc::algorithmNamed(algorithm), exec, graph, TaskControl::none(), true);
    return {std::move(found.labels), std::move(found.recording)};
}

std::vector<TarjanMark> tarjanMarksAfter(const Digraph& graph, std::span<const scc::Step> steps) {
    std::vector<TarjanMark> marks(graph.vertices());
    std::bitset<Sketch::mostVertices> stacked;
    // Follows the arrows of v as far as the one to `goal`, and says whether there is one.
    const auto follow = [&](Index v, Index goal) {
        for (const Index next : graph.successors(v)) {
            if (next == goal)
                return true;
            const TarjanMark there = marks[next];
            if (stacked[next])
                marks[v].low = std::min(marks[v].low, there.number > marks[v].number ? there.low : there.number);
        }
        return false;
    };
    std::vector<Index> path;
    for (Index entered = 0; const scc::Step& step : steps) {
        const Index first = step.vertices.front();
        if (step.kind == scc::StepKind::visit) {
            while (!path.empty() && !follow(path.back(), first))
                path.pop_back();
            path.push_back(first);
            stacked.set(first);
            ++entered;
            marks[first] = {entered, entered};
            continue;
        }
        for (; !path.empty() && marks[path.back()].number >= marks[first].number; path.pop_back())
            follow(path.back(), -1);
        for (const Index v : step.vertices)
            stacked.reset(v);
    }
    return marks;
}

std::vector<Index> labelsByDefinition(const Digraph& graph) {
    const Index n = graph.vertices();
    std::vector<std::bitset<Sketch::mostVertices>> reaches(n);
    for (Index v = 0; v < n; ++v) {
        reaches[v].set(v);
        for (const Index next : graph.successors(v))
            reaches[v].set(next);
    }
    for (Index through = 0; through < n; ++through)
        for (auto& reached : reaches)
            if (reached[through])
                reached |= reaches[through];
    std::vector<Index> labels(n);
    for (Index v = 0; v < n; ++v)
        while (!reaches[v][labels[v]] || !reaches[labels[v]][v])
            ++labels[v];
    return labels;
}

} // namespace residua
