#include "app/cli/scc_flags.hpp"

#include "app/cli/flags.hpp"
#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/components/attributes.hpp"
#include "engine/components/names.hpp"
#include "engine/components/queries.hpp"

#include <fmt/format.h>

namespace residua::cli {
namespace {

/// By its whole name, or else by the one that a listing shows.
std::optional<Index> vertexCalled(const Graph& graph, std::string_view name) {
    for (const std::string& whole : {std::string(name), ShortNames(graph).prefix() + std::string(name)})
        if (const auto vertex = findVertex(graph, whole); vertex && graph.nameOf(*vertex) == whole)
            return vertex;
    return std::nullopt;
}

/// A name may itself have commas.
std::optional<Digraph::Edge> edgeCalled(const Graph& graph, std::string_view text) {
    for (std::size_t comma = text.find(','); comma != std::string_view::npos; comma = text.find(',', comma + 1)) {
        const auto source = vertexCalled(graph, trim(text.substr(0, comma))),
                   target = vertexCalled(graph, trim(text.substr(comma + 1)));
        if (source && target && findEdge(graph.adjacency, {*source, *target}))
            return Digraph::Edge{*source, *target};
    }
    return std::nullopt;
}

/// One of the file's edges, or else all of them that lead from one group to another.
std::vector<Digraph::Edge> edgesCalled(const Graph& graph, const std::string& flag, std::string_view text) {
    if (const auto edge = edgeCalled(ungroupedOf(graph), text))
        return {*edge};
    if (const auto edge = edgeCalled(graph, text))
        return edgesBehind(graph, {&*edge, 1}).front();
    throw InputError(flag, fmt::format("the graph has no edge {}; write one as SOURCE,TARGET", excerpt(text)));
}

} // namespace

std::vector<Flag> sccFlags(SccOptions& options) {
    using Text = const std::string&;
    return {
        {"-a,--algorithm", "ALGORITHM", "Repeat it for a race. Default: auto",
         [&](Text name) { options.algorithms.push_back(name); }},
        {"--cut", "", "Finds the fewest edges whose removal leaves no cycle", [&](Text) { options.cuts = true; }},
        {"--weight", "ATTRIBUTE", "The cut has the least sum of this attribute of the edges",
         [&](Text name) { options.weight = name; }},
        {"--protect", "A,B", "An edge that the cut must spare; repeatable",
         [&](Text edge) { options.kept.push_back(edge); }},
        {"--remove", "A,B", "An edge to take out before all else; repeatable",
         [&](Text edge) { options.removed.push_back(edge); }},
        {"--cut-seconds", "S", "How long to try to prove that the cut is least. Default: 5",
         [&](Text text) {
             options.cuts = true;
             options.cutSeconds = readNumber("--cut-seconds", text);
             if (options.cutSeconds < 0)
                 throw InputError("--cut-seconds", "a time cannot be negative");
         }},
        {"--fail-on-cycle", "", "Exits with 1 if the graph has a cycle, and names one",
         [&](Text) { options.failsOnCycle = true; }},
        {"--group", "N", "Joins the vertices whose names, such as a.b.c or a/b/c, agree in their first N parts",
         [&](Text text) { options.groupDepth = static_cast<int>(readCount("--group", text, 0, 1000)); }},
        {"--initial", "VERTEX", "The initial state, from which runs into deadlocks and traps are found",
         [&](Text name) { options.initial = name; }},
        {"--colour,--color", "ATTRIBUTE", "Colours a drawing by an attribute of the vertices or the edges",
         [&](Text name) { options.colour = name; }},
    };
}

GraphEdits editsFor(const SccOptions& options, const Problem& problem, GraphEdits edits) {
    edits.groupDepth = options.groupDepth.value_or(edits.groupDepth);
    edits.weight = options.weight.value_or(edits.weight);
    if (!options.initial && options.removed.empty() && options.kept.empty())
        return edits;
    const auto graph = editedGraph(problem, {.groupDepth = edits.groupDepth});
    if (options.initial) {
        edits.initial = vertexCalled(ungroupedOf(*graph), *options.initial);
        if (const auto group = vertexCalled(*graph, *options.initial); group && !edits.initial)
            edits.initial = vertexBehind(*graph, *group);
        if (!edits.initial)
            throw InputError("--initial", "no vertex is called " + excerpt(*options.initial));
    }
    for (const std::string& text : options.kept)
        edits.mark(edgesCalled(*graph, "--protect", text), EdgeMark::kept);
    for (const std::string& text : options.removed)
        edits.mark(edgesCalled(*graph, "--remove", text), EdgeMark::removed);
    return edits;
}

std::string colourSettingFor(const Graph& graph, const std::string& name) {
    if (const GraphAttribute* attribute = findAttribute(graph.vertexAttributes, name))
        return "vertex " + attribute->name;
    if (const GraphAttribute* attribute = findAttribute(graph.edgeAttributes, name))
        return "edge " + attribute->name;
    std::string names;
    for (const auto* attributes : {&graph.vertexAttributes, &graph.edgeAttributes})
        for (const GraphAttribute& attribute : *attributes)
            names += (names.empty() ? "" : ", ") + excerpt(attribute.name);
    throw InputError("--colour", fmt::format("the graph has no attribute {}; it has {}", excerpt(name),
                                             names.empty() ? "none" : names));
}

} // namespace residua::cli
