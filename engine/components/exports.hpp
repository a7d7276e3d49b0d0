#pragma once

#include "engine/components/components.hpp"
#include "engine/model/graph.hpp"

#include <functional>
#include <iosfwd>

namespace residua {

/// `vertex,component`, with the graph's own names. A name that a spreadsheet would run gets an apostrophe before it.
void writeComponentsCsv(std::ostream& out, const Graph& graph, const Components& components);

enum class GraphFormat { graphml, dot };

struct EdgeCut;

/// Each vertex with its component and colour, and all attributes. The edges of a cut are marked.
void writeColouredGraph(std::ostream& out, GraphFormat format, const Graph& graph, const Components& components,
                        const EdgeCut* cut = nullptr);
/// Each component with its size and colour, labelled after its first vertex.
void writeCondensation(std::ostream& out, GraphFormat format, const Graph& graph, const Components& components);

/// The attributes' names, with "file_" before any that an export has for its own.
std::vector<std::string> exportedNames(const std::vector<GraphAttribute>& attributes,
                                       std::vector<std::string_view> own);
/// Calls visit(edge, its item among the attributes) for each edge, as often as the graph lists it.
void forEachListedEdge(const Graph& graph, const std::function<void(Digraph::Edge, Index)>& visit);

/// The name of a component's first vertex, with the number of the others, as in "cart +3".
std::string componentLabel(const Graph& graph, const Components& components, Index component);

} // namespace residua
