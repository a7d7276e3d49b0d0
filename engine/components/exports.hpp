#pragma once

#include "engine/components/components.hpp"
#include "engine/model/graph.hpp"

#include <iosfwd>

namespace residua {

/// `vertex,component`, with the graph's own names. A name that a spreadsheet would run gets an apostrophe before it.
void writeComponentsCsv(std::ostream& out, const Graph& graph, const Components& components);

enum class GraphFormat { graphml, dot };

/// Each vertex with its component and colour.
void writeColouredGraph(std::ostream& out, GraphFormat format, const Graph& graph, const Components& components);
/// Each component with its size and colour, labelled after its first vertex.
void writeCondensation(std::ostream& out, GraphFormat format, const Graph& graph, const Components& components);

/// The name of a component's first vertex, with the number of the others, as in "cart +3".
std::string componentLabel(const Graph& graph, const Components& components, Index component);

} // namespace residua
