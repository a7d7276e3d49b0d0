#include "app/export/component_report.hpp"

#include "engine/base/text.hpp"
#include "engine/components/cuts/cut.hpp"
#include "engine/report/component_text.hpp"
#include "engine/report/run_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <ranges>

namespace residua {
namespace {

void addRemark(std::vector<Report::Block>& blocks, std::string_view text) {
    if (!text.empty())
        blocks.emplace_back(Report::Paragraph{std::string(text), "", Report::Tone::muted});
}

void addLargest(std::vector<Report::Block>& blocks, const Components& components, const ShortNames& names) {
    constexpr Index mostListed = 10, mostNamed = 8;
    std::vector<Index> largest(components.count());
    std::iota(largest.begin(), largest.end(), 0);
    std::erase_if(largest, [&](Index c) { return components.sizeOf(c) == 1; });
    if (largest.empty() || components.count() == 1)
        return;
    std::ranges::stable_sort(largest, std::greater{}, [&](Index c) { return components.sizeOf(c); });
    Report::Facts facts;
    for (const Index component : largest | std::views::take(mostListed)) {
        const auto named = components.members(component) | std::views::take(mostNamed) | std::views::transform(names);
        facts.rows.emplace_back(
            formatCount(components.sizeOf(component)) + " vertices",
            fmt::format("{}{}", fmt::join(named, ", "), components.sizeOf(component) > mostNamed ? ", …" : ""));
    }
    blocks.emplace_back(Report::Paragraph{"", "The largest components"});
    blocks.emplace_back(facts);
}

void addEdits(std::vector<Report::Block>& blocks, const GraphEdits& edits, const ShortNames& names) {
    Report::Facts facts;
    if (edits.groupDepth > 0)
        facts.rows.emplace_back("Grouped", "by the first " + counted(edits.groupDepth, "part") + " of the names");
    for (const auto& [title, edges] : {std::pair{"Already cut", &edits.removed}, {"Protected", &edits.kept}})
        if (!edges->empty()) {
            const auto texts =
                *edges | std::views::transform([&](Digraph::Edge edge) { return edgeText(names, edge); });
            facts.rows.emplace_back(title, fmt::to_string(fmt::join(texts, "\n")));
        }
    if (!facts.rows.empty())
        blocks.emplace_back(facts);
}

void addCut(std::vector<Report::Block>& blocks, const Decomposition& split) {
    constexpr std::size_t mostListed = 100;
    blocks.emplace_back(Report::Paragraph{cutSentence(split), "The cut."});
    if (split.cut->entries.empty())
        return;
    TextRows rows = cutRows(split, mostListed);
    std::string alignments = "l" + std::string(rows[0].size() - 2, 'r') + "l";
    if (rows[0].back().empty()) {
        alignments.pop_back();
        for (auto& row : rows)
            row.pop_back();
    }
    blocks.emplace_back(Report::Table{std::move(rows), alignments});
    addRemark(blocks, freesMeaning);
    if (split.cut->entries.size() > mostListed)
        addRemark(blocks, fmt::format("These are the first {}; a .cut.csv file has them all.", mostListed));
}

void addTraps(std::vector<Report::Block>& blocks, const Decomposition& split, const ShortNames& names) {
    constexpr std::size_t mostListed = 20;
    const Traps& traps = *split.traps;
    blocks.emplace_back(Report::Paragraph{trapsSentence(split), "Deadlocks and traps."});
    Report::Facts facts;
    for (const Trap& trap : traps.all | std::views::take(mostListed))
        facts.rows.emplace_back(trapTitle(*split.components, trap) + ", after " +
                                    formatCount(trap.steps, "step", "steps"),
                                pathText(*split.graph, names, traps.runInto(trap)));
    if (!facts.rows.empty())
        blocks.emplace_back(facts);
    if (traps.all.size() > mostListed)
        addRemark(blocks, fmt::format("These are the nearest {}; a .traps.csv file has them all.", mostListed));
}

} // namespace

std::vector<Report::Block> componentReport(const Study& study) {
    const Decomposition& split = *study.decomposition;
    const ShortNames names(*split.graph);
    std::vector<Report::Block> blocks{resultsTable(study, Subject::components)};
    addRemark(blocks, trim("A single vertex counts as a component; a nontrivial one has at least two. " +
                           prefixSentence(names)));
    for (const ComponentRun& run : split.runs)
        if (!run.note.empty())
            blocks.emplace_back(Report::Paragraph{run.note});
    addEdits(blocks, split.edits, ShortNames(ungroupedOf(*split.graph), std::string()));
    if (split.cut)
        addCut(blocks, split);
    if (split.traps)
        addTraps(blocks, split, names);
    addLargest(blocks, *split.components, names);
    return blocks;
}

} // namespace residua
