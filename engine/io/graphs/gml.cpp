// GML: keys with values, of which a value may be a list of more in square brackets.

#include "engine/io/graphs/entities.hpp"
#include "engine/io/graphs/graph_builder.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/scanner.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace residua {
namespace {

class GmlReader {
public:
    explicit GmlReader(const Source& source) : source_(source), in_(source), graph_(source) {}

    Input read() {
        int graphs = 0;
        while (in_.nextRecord("#"))
            if (const std::string_view key = token("a key"), value = valueOf(key);
                key == "graph" && value == "[" && graphs++ == 0)
                readGraph();
            else
                skip(value);
        if (graphs == 0)
            in_.failExpecting("\"graph [\"", {});
        // An edge may come before its nodes, and before the graph's direction.
        for (std::size_t first = 0; const Edge& edge : edges_) {
            const auto values = std::span(edgeValues_).subspan(first, edge.values);
            graph_.addEdge(vertexAt(edge.source), vertexAt(edge.target), edge.isDirected.value_or(isDirected_),
                           [&](Index item) { setValues(graph_.edgeAttributes(), item, values); });
            first += edge.values;
        }
        Input input = graph_.finish(isDirected_);
        if (graphs > 1)
            input.notes.emplace_back(severalGraphsNote);
        return input;
    }

private:
    struct Edge {
        std::string_view source, target;
        std::optional<bool> isDirected;
        std::size_t values = 0; ///< its share of edgeValues_
    };
    using KeyValue = std::pair<std::string_view, std::string_view>;

    static void setValues(AttributeTable& attributes, Index item, std::span<const KeyValue> values) {
        for (const auto& [name, value] : values) {
            const AttributeTable::Key key = attributes.key(name);
            if (value.starts_with('"'))
                attributes.declare(key, "string");
            attributes.set(key, item, value.starts_with('"') ? withoutEntities(unquote(value)) : value);
        }
    }

    /// A bracket, a string with its quotes, or a word.
    std::string_view token(std::string_view what) {
        in_.requireRecord(what, "#");
        const std::string_view rest = in_.rest();
        if (!rest.starts_with('"'))
            return in_.take(std::clamp<std::size_t>(rest.find_first_of(" \t\r\n[]\""), 1, rest.size()), what);
        const std::size_t close = rest.find('"', 1);
        if (close == std::string_view::npos)
            in_.fail("this quotation mark is never closed; the file may be cut short");
        return in_.take(close + 1, what);
    }

    /// The token after a key. Letter case tells keys apart: "Id" and "Source" are a user's own attributes.
    std::string_view valueOf(std::string_view key) {
        if (const char first = lowercase(key.substr(0, 1)).front(); first != '_' && (first < 'a' || first > 'z'))
            source_.fail(key.begin(), "expected a key, found " + excerpt(key));
        const std::string_view value = token("a value");
        if (value == "]")
            source_.fail(key.begin(), fmt::format("the key {} has no value", excerpt(key)));
        return value;
    }

    void skip(std::string_view value) {
        for (std::int64_t open = value == "[" ? 1 : 0; open > 0;)
            if (const std::string_view word = token("\"]\""); word == "]")
                --open;
            else if (valueOf(word) == "[")
                ++open;
    }

    /// Calls visit(key, value) up to the end of the open list. It returns whether it has read the value's own list.
    template <class Visit>
    void readList(const Visit& visit) {
        for (std::string_view key = token("\"]\""); key != "]"; key = token("\"]\""))
            if (const std::string_view value = valueOf(key); !visit(key, value))
                skip(value);
    }

    bool flag(std::string_view value) const {
        const auto number = toInteger(unquote(value));
        if (!number)
            source_.fail(value.begin(), "expected 0 or 1, found " + excerpt(value));
        return *number != 0;
    }

    static std::string nameOf(std::string_view id) {
        const auto number = toInteger(id);
        return number ? fmt::to_string(*number) : withoutEntities(unquote(id));
    }

    Index vertexAt(std::string_view id) const {
        const auto vertex = graph_.find(nameOf(id));
        if (!vertex)
            source_.fail(id.begin(), fmt::format("the edge uses the node id {}, which no node has", excerpt(id)));
        return *vertex;
    }

    void readGraph() {
        readList([&](std::string_view key, std::string_view value) {
            if (key == "directed")
                isDirected_ = flag(value);
            if (key != "node" && key != "edge")
                return false;
            if (value != "[")
                in_.failExpecting("\"[\"", value);
            key == "node" ? readNode(value.begin()) : readEdge(value.begin());
            return true;
        });
    }

    void readNode(const char* where) {
        std::string_view id, label;
        double x = NAN, y = NAN;
        nodeValues_.clear();
        const auto readPlace = [&](std::string_view key, std::string_view value) {
            if (key == "x" || key == "y")
                (key == "x" ? x : y) = toReal(unquote(value)).value_or(NAN);
            return false;
        };
        readList([&](std::string_view key, std::string_view value) {
            if (value == "[") {
                if (key == "graphics")
                    readList(readPlace);
                return key == "graphics";
            }
            if (key == "id" && !std::exchange(id, value).empty())
                source_.fail(value.begin(), "this node has two ids");
            if (key == "label" || (key == "name" && label.empty()))
                label = value;
            if (key != "id" && key != "x" && key != "y")
                nodeValues_.emplace_back(key, value);
            return readPlace(key, value);
        });
        const std::string name = id.empty() ? fmt::format("node {}", graph_.vertices() + 1) : nameOf(id);
        if (graph_.find(name))
            source_.fail(where, fmt::format("node {} is defined twice", excerpt(name)));
        const Index vertex = graph_.vertex(name);
        graph_.label(vertex, withoutEntities(unquote(label)));
        graph_.place(vertex, x, y);
        setValues(graph_.vertexAttributes(), vertex, nodeValues_);
    }

    void readEdge(const char* where) {
        Edge edge;
        const std::size_t before = edgeValues_.size();
        readList([&](std::string_view key, std::string_view value) {
            if (key == "directed")
                edge.isDirected = flag(value);
            else if (key != "source" && key != "target")
                edgeValues_.emplace_back(key, value != "[" ? value : "");
            else if (!std::exchange(key == "source" ? edge.source : edge.target, value).empty())
                source_.fail(value.begin(), fmt::format("this edge has two {}s", key));
            return false;
        });
        if (edge.source.empty() || edge.target.empty())
            source_.fail(where, "an edge needs a source and a target");
        if (edges_.size() == edges_.capacity())
            requireMemory(2.0 * sizeof(Edge) * static_cast<double>(edges_.size()));
        edge.values = edgeValues_.size() - before;
        edges_.push_back(edge);
    }

    const Source& source_;
    Scanner in_;
    GraphBuilder graph_;
    std::vector<Edge> edges_;
    std::vector<KeyValue> nodeValues_, edgeValues_; ///< of the present node, and of all edges
    bool isDirected_ = false;
};

} // namespace

bool isGml(std::string_view bytes) {
    const std::string line = firstLine(bytes, "#");
    return line.starts_with("creator \"") || line == "graph [" || line == "graph[";
}

Input readGml(const Source& source) {
    return GmlReader(source).read();
}

} // namespace residua
