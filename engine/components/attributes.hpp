#pragma once

// The use of a graph's attributes: as words, numbers and weights.

#include "engine/components/edits.hpp"

namespace residua {

/// The one of that name, or else of that name in another letter case; null if there is none.
const GraphAttribute* findAttribute(const std::vector<GraphAttribute>& attributes, std::string_view name);
/// Whether it has values, and its first `most` are finite numbers.
bool isNumeric(const GraphAttribute& attribute, std::size_t most = SIZE_MAX);

/// Such as "kind: test; lines: 40".
std::string describeVertexAttributes(const Graph& graph, Index vertex);

/// Looks up the attributes of some edges. The graph must outlive it.
class EdgeValues {
public:
    /// Goes once through the listed edges.
    EdgeValues(const Graph& graph, std::span<const Digraph::Edge> wanted);

    /// One for each time that the file gives the edge a value.
    std::vector<std::string_view> all(Digraph::Edge edge, const GraphAttribute& attribute) const;
    /// Those that differ, with " | " between them.
    std::string text(Digraph::Edge edge, const GraphAttribute& attribute) const;
    /// That of the first of parallel edges, for a path, which takes only one of them.
    std::string first(Digraph::Edge edge, const GraphAttribute& attribute) const;
    /// The same of the attribute "label" or "action", or else of the first.
    std::string label(Digraph::Edge edge) const;
    /// Such as "label: send; weight: 2".
    std::string describe(Digraph::Edge edge, const GraphAttribute* leftOut = nullptr) const;

private:
    const Graph* graph_;
    const GraphAttribute* label_ = nullptr;
    std::vector<Index> items_; ///< ascending by their ends
};

struct Problem;

/// The edges' attribute that a matrix's graph has once its cut is weighed: the entries' magnitudes.
constexpr std::string_view entryWeights = "weight";
/// The problem's graph, or its matrix's, with the edits. Throws InputError.
std::shared_ptr<const Graph> editedGraph(const Problem& problem, const GraphEdits& edits);

/// The attribute by which a cut is weighed: the chosen one, or in a grouped graph the number of the file's edges. Empty
/// if each edge counts once.
std::string weightOf(const GraphEdits& edits);

/// For each place in Digraph::targets, the sum of the edge's values, or 1 if it has none; between groups, the sum of
/// those weights. Throws InputError for an unknown attribute, and for a value that is negative or no number.
std::vector<double> edgeWeights(const Graph& graph, std::string_view attribute);

} // namespace residua
