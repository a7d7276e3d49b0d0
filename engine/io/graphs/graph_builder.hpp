#pragma once

#include "engine/io/graphs/attribute_table.hpp"
#include "engine/io/graphs/name_index.hpp"
#include "engine/io/source.hpp"

namespace residua {

constexpr std::string_view severalGraphsNote = "The file holds several graphs; the first is used.";

/// Collects a file's vertices and edges and makes a Graph of them. A file either names or numbers its vertices.
class GraphBuilder {
public:
    explicit GraphBuilder(const Source& source) : source_(source) {}

    /// The vertex of this name in any of its Unicode spellings, made on first use. Throws UnclearText unless it is
    /// UTF-8.
    Index vertex(std::string_view name);
    std::optional<Index> find(std::string_view name) const;
    /// Shows the vertex under another name than the one that edges use. If two have the same, it is only an attribute.
    void label(Index vertex, std::string_view text, std::string_view attribute = "label");

    /// Declares the vertices `first` to first + count - 1, for a file with about `edges` edges. Blames the line of
    /// `where` for a count past the limits.
    void declareNumbered(const char* where, std::int64_t count, Index first, std::int64_t edges);

    /// Makes room for about so many edges, each with a value of this attribute.
    void expectEdges(std::size_t count, AttributeTable::Key key);
    void addEdge(Index from, Index to, bool isDirected = true) {
        if (edges_.size() + 2 > edges_.capacity())
            makeRoomForEdges();
        edges_.push_back({from, to});
        if (!isDirected)
            edges_.push_back({to, from});
        hasDirectedEdge_ = hasDirectedEdge_ || isDirected;
    }
    /// Calls describe(item) for each way that the edge leads, with its item among the edgeAttributes().
    void addEdge(Index from, Index to, bool isDirected, const auto& describe) {
        const auto item = static_cast<Index>(edges_.size());
        addEdge(from, to, isDirected);
        describe(item);
        if (!isDirected && from != to)
            describe(item + 1);
    }
    void place(Index vertex, double x, double y);
    void setInitial(Index vertex) { initial_ = vertex; }
    AttributeTable& vertexAttributes() { return vertexAttributes_; }
    AttributeTable& edgeAttributes() { return edgeAttributes_; }

    Index vertices() const { return vertices_; }
    /// An undirected edge counts twice.
    Index listedEdges() const { return static_cast<Index>(edges_.size()); }
    /// The graph counts as undirected if all its edges are, or if it has none and `isDirectedIfEmpty` is false.
    Input finish(bool isDirectedIfEmpty = true);

private:
    std::string spelled(std::string_view name) const;
    void requireUtf8(std::string_view name) const;
    void makeRoomForEdges();

    const Source& source_;
    Index vertices_ = 0;
    Index firstNumber_ = 0;
    NameIndex names_;
    std::vector<std::pair<Index, std::string>> labels_;
    std::vector<std::pair<Index, std::array<double, 2>>> places_;
    std::vector<Digraph::Edge> edges_;
    std::optional<Index> initial_;
    AttributeTable vertexAttributes_, edgeAttributes_;
    bool hasDirectedEdge_ = false;
};

} // namespace residua
