#include "engine/report/component_text.hpp"

#include "engine/components/cuts/cut.hpp"
#include "engine/components/queries.hpp"
#include "engine/report/run_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

/// An edge between groups may stand for thousands.
std::string brief(const std::string& attributes) {
    constexpr std::size_t mostBytes = 90;
    const std::size_t end = attributes.find(" | ", mostBytes);
    return end == std::string::npos ? attributes : attributes.substr(0, end) + " | …";
}

} // namespace

std::string weightText(double weight) {
    return weight == std::floor(weight) && weight < 1e15 ? formatCount(std::llround(weight))
                                                         : fmt::format("{:.6g}", weight);
}

std::string edgeText(const ShortNames& names, Digraph::Edge edge) {
    return names(edge.source) + " → " + names(edge.target);
}

std::string pathText(const Graph& graph, const ShortNames& names, std::span<const Index> path) {
    const std::vector<Digraph::Edge> edges = edgesAlong(path);
    const EdgeValues values(graph, edges);
    std::string text = path.empty() ? "" : names(path.front());
    for (const Digraph::Edge edge : edges) {
        const std::string label = values.label(edge);
        text += fmt::format(" {}{}→ {}", label.empty() ? "" : "–", label, names(edge.target));
    }
    return text;
}

std::vector<std::string> linesBehind(const Graph& graph, std::span<const Index> path) {
    constexpr std::size_t mostListed = 20;
    if (!graph.ungrouped)
        return {};
    const ShortNames groups(graph, std::string()), names(*graph.ungrouped, std::string());
    const std::vector<Digraph::Edge> steps = edgesAlong(path);
    std::vector<std::string> lines;
    for (const std::vector<Digraph::Edge>& behind : edgesBehind(graph, steps)) {
        std::string line = edgeText(groups, steps[lines.size()]) + ":";
        for (std::size_t k = 0; k < std::min(behind.size(), mostListed); ++k)
            line += (k > 0 ? ", " : " ") + edgeText(names, behind[k]);
        if (behind.size() > mostListed)
            line += " and " + formatCount(static_cast<std::int64_t>(behind.size() - mostListed)) + " more";
        lines.push_back(std::move(line));
    }
    return lines;
}

std::string prefixSentence(const ShortNames& names) {
    return names.prefix().empty() ? "" : fmt::format("The names leave out “{}”.", names.prefix());
}

std::string cutSentence(const Decomposition& split) {
    const EdgeCut& cut = *split.cut;
    const GraphEdits& edits = split.edits;
    const std::string removed =
        edits.removed.empty()
            ? ""
            : "With " +
                  (edits.groupDepth > 0 ? formatCount(std::ssize(edits.removed)) + " of the file's edges"
                                        : formatCount(std::ssize(edits.removed), "edge", "edges")) +
                  " cut, ";
    if (cut.entries.empty())
        return removed.empty() ? "There is no cycle, so nothing to cut." : removed + "no cycle is left.";
    const std::string weight = weightOf(edits);
    const auto count = std::ssize(cut.entries);
    std::string text = removed.empty() ? "Cutting " + formatCount(count, "edge", "edges")
                                       : removed + "cutting " + formatCount(count) + " more";
    if (!weight.empty())
        text += edits.weight.empty() ? fmt::format(" between groups, or {} of the file's,", weightText(cut.weight))
                                     : fmt::format(" (total {}: {})", weight, weightText(cut.weight));
    const auto loops = std::ranges::count_if(
        cut.entries, [](const EdgeCut::Entry& entry) { return entry.edge.source == entry.edge.target; });
    text += " leaves no cycle" +
            (loops == 0 || count == 1 ? ""
             : loops == 1             ? "; one is a self-loop"
                                      : "; " + formatCount(loops) + " are self-loops") +
            ". ";
    const std::string spares = edits.kept.empty() ? "" : " that spares the protected edges";
    if (cut.isMinimum())
        return text + fmt::format("No cut{} is {}.", spares, edits.weight.empty() ? "smaller" : "lighter");
    if (weightText(cut.lowerBound) == weightText(cut.weight))
        return text + fmt::format("A lighter cut may exist, but none{} by more than {}.", spares,
                                  weightText(cut.weight - cut.lowerBound));
    return text + fmt::format("A {} cut may exist, but none{} under {}.", edits.weight.empty() ? "smaller" : "lighter",
                              spares, weightText(cut.lowerBound));
}

TextRows cutRows(const Decomposition& split, std::size_t most) {
    const auto entries = std::span(split.cut->entries).first(std::min(most, split.cut->entries.size()));
    const ShortNames names(*split.graph);
    const std::string weight = weightOf(split.edits);
    std::vector<Digraph::Edge> edges(entries.size());
    std::ranges::transform(entries, edges.begin(), &EdgeCut::Entry::edge);
    const EdgeValues values(*split.graph, edges);
    const auto& attributes = split.graph->edgeAttributes;
    const GraphAttribute* weights = weight.empty() ? nullptr : findAttribute(attributes, weight);
    TextRows rows{
        {"Edge", weight, "Frees", "In turn", attributes.size() > (weights != nullptr ? 1U : 0U) ? "Attributes" : ""}};
    for (const EdgeCut::Entry& entry : entries)
        rows.push_back({edgeText(names, entry.edge), weightText(entry.weight),
                        entry.frees != EdgeCut::uncounted ? formatCount(entry.frees) : "–",
                        formatCount(entry.freesInTurn), brief(values.describe(entry.edge, weights))});
    if (weight.empty())
        for (auto& row : rows)
            row.erase(row.begin() + 1);
    return rows;
}

std::string trapsSentence(const Decomposition& split) {
    const Traps& traps = *split.traps;
    const std::string initial = split.graph->nameOf(*split.graph->initial);
    if (traps.all.empty())
        return fmt::format("No deadlock and no trap: every state that {} leads to can return there.", initial);
    const auto deadlocks = std::ranges::count(traps.all, true, &Trap::isDeadlock);
    const auto others = std::ssize(traps.all) - deadlocks;
    return fmt::format("The initial state, {}, leads to {} {}.", initial,
                       deadlocks > 0 ? formatCount(deadlocks, "deadlock", "deadlocks") + " and" : "no deadlock, but",
                       others > 0 ? formatCount(others, "trap", "traps") + " with no way out" : "no other trap");
}

std::string trapTitle(const Components& components, const Trap& trap) {
    return trap.isDeadlock ? "deadlock"
                           : "trap of " + formatCount(components.sizeOf(components.of[trap.entry]), "state", "states");
}

} // namespace residua
