#include "engine/components/tables.hpp"

#include "engine/base/escape.hpp"
#include "engine/base/text.hpp"
#include "engine/components/attributes.hpp"
#include "engine/components/cuts/cut.hpp"
#include "engine/components/exports.hpp"
#include "engine/components/names.hpp"
#include "engine/components/traps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ostream>

namespace residua {
namespace {

/// A negative number is no formula.
std::string valueField(std::string_view value) {
    return std::isfinite(toReal(value).value_or(NAN)) ? std::string(value) : csvField(validUtf8(value));
}

void writeHeader(std::ostream& out, std::string_view own, const std::vector<GraphAttribute>& attributes) {
    out << own;
    for (const std::string& name : exportedNames(attributes, split(own, ',')))
        out << ',' << csvField(name);
    out << '\n';
}

void endRow(std::ostream& out, const std::vector<GraphAttribute>& attributes, const auto& valueOf) {
    for (const GraphAttribute& attribute : attributes)
        out << ',' << valueField(valueOf(attribute));
    out << '\n';
}

std::string endFields(const Graph& graph, Digraph::Edge edge) {
    return csvField(graph.nameOf(edge.source)) + "," + csvField(graph.nameOf(edge.target));
}

} // namespace

void writeVerticesCsv(std::ostream& out, const Decomposition& split) {
    const Graph& graph = *split.graph;
    writeHeader(out, "vertex,component", graph.vertexAttributes);
    for (Index v = 0; v < graph.adjacency.vertices(); ++v) {
        out << fmt::format("{},{}", csvField(graph.nameOf(v)), split.components->of[v]);
        endRow(out, graph.vertexAttributes, [&](const GraphAttribute& attribute) { return attribute.valueOf(v); });
    }
}

void writeEdgesCsv(std::ostream& out, const Decomposition& split) {
    const Graph& graph = *split.graph;
    const std::vector<Index>& componentOf = split.components->of;
    writeHeader(out, "source,target,on_cycle", graph.edgeAttributes);
    forEachListedEdge(graph, [&](Digraph::Edge edge, Index item) {
        out << endFields(graph, edge) << (componentOf[edge.source] == componentOf[edge.target] ? ",yes" : ",no");
        endRow(out, graph.edgeAttributes, [&](const GraphAttribute& attribute) { return attribute.valueOf(item); });
    });
}

void writeCutCsv(std::ostream& out, const Decomposition& split) {
    const Graph& graph = *split.graph;
    writeHeader(out, "source,target,status,cost,frees,frees_in_turn", graph.edgeAttributes);
    const Graph& file = ungroupedOf(graph);
    const EdgeValues ofRemoved(file, split.edits.removed);
    for (const Digraph::Edge edge : split.edits.removed) {
        out << endFields(file, edge) << ",removed,,,";
        // A grouped graph's own attributes come first.
        out << std::string(graph.edgeAttributes.size() - file.edgeAttributes.size(), ',');
        endRow(out, file.edgeAttributes,
               [&](const GraphAttribute& attribute) { return ofRemoved.text(edge, attribute); });
    }
    std::vector<Digraph::Edge> edges(split.cut->entries.size());
    std::ranges::transform(split.cut->entries, edges.begin(), &EdgeCut::Entry::edge);
    const EdgeValues values(graph, edges);
    for (const EdgeCut::Entry& entry : split.cut->entries) {
        out << fmt::format("{},to cut,{},{},{}", endFields(graph, entry.edge), entry.weight,
                           entry.frees != EdgeCut::uncounted ? std::to_string(entry.frees) : "", entry.freesInTurn);
        endRow(out, graph.edgeAttributes,
               [&](const GraphAttribute& attribute) { return values.text(entry.edge, attribute); });
    }
}

void writeTrapsCsv(std::ostream& out, const Decomposition& split) {
    const Traps& traps = *split.traps;
    const EdgeValues values(*split.graph, traps.edgesInto(traps.all.size()));
    out << "trap,kind,states,step,state,label\n";
    for (int number = 1; const Trap& trap : traps.all) {
        const std::vector<Index> run = traps.runInto(trap);
        for (std::size_t step = 0; step < run.size(); ++step)
            out << fmt::format("{},{},{},{},{},{}\n", number, trap.isDeadlock ? "deadlock" : "trap",
                               split.components->sizeOf(split.components->of[trap.entry]), step,
                               csvField(split.graph->nameOf(run[step])),
                               step > 0 ? valueField(values.label({run[step - 1], run[step]})) : "");
        ++number;
    }
}

} // namespace residua
