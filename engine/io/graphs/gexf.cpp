// GEXF, Gephi's format.

#include "engine/base/text.hpp"
#include "engine/io/graphs/graph_builder.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/xml_file.hpp"

#include <fmt/format.h>

namespace residua {
namespace {

class GexfReader {
public:
    explicit GexfReader(const Source& source) : source_(source), xml_(source), graph_(source) {}

    Input read() {
        const pugi::xml_node graph = childNamed(xml_.root(), "graph");
        if (!graph)
            xml_.fail(xml_.root(), "the document holds no <graph>");
        const bool isDirectedByDefault = isDirected(graph, "defaultedgetype", false);
        for (const pugi::xml_node& list : graph)
            if (isElement(list, "attributes"))
                declare(list);
        // An edge may come before its nodes, and a node may hold both.
        std::vector<pugi::xml_node> edges;
        for (std::vector pending{graph.first_child()}; !pending.empty();) {
            const pugi::xml_node element = pending.back();
            pending.pop_back();
            if (!element)
                continue;
            pending.push_back(element.next_sibling());
            if (isElement(element, "edge"))
                edges.push_back(element);
            else if (isElement(element, "node"))
                readNode(element);
            if (isOneOf(localName(element.name()), "node nodes edges"))
                pending.push_back(element.first_child());
        }
        for (std::size_t k = 0; k < edges.size(); ++k) {
            if (k % (1 << 14) == 0)
                source_.control.report("Reading the edges", -1);
            const Index from = endOf(edges[k], "source"), to = endOf(edges[k], "target");
            graph_.addEdge(from, to, isDirected(edges[k], "type", isDirectedByDefault), [&](Index edge) {
                for (const char* own : {"label", "weight", "kind"})
                    if (const pugi::xml_attribute value = edges[k].attribute(own))
                        graph_.edgeAttributes().set(own, edge, value.value());
                readValues(edges[k], ofEdges_, edge);
            });
        }
        Input input = graph_.finish(isDirectedByDefault);
        if (lowercase(graph.attribute("mode").value()) == "dynamic")
            input.notes.emplace_back("The graph changes with time; the vertices and edges of all times are used.");
        return input;
    }

private:
    /// The attributes that the file declares for nodes, or for edges.
    struct Declared {
        AttributeTable& table;
        std::map<std::string_view, AttributeTable::Key> byId = {};
        std::map<AttributeTable::Key, std::string_view> defaults = {};
    };

    void declare(const pugi::xml_node& list) {
        Declared& declared = lowercase(list.attribute("class").value()) == "edge" ? ofEdges_ : ofNodes_;
        for (const pugi::xml_node& attribute : list) {
            const char* id = attribute.attribute("id").value();
            const auto key = declared.byId[id] = declared.table.key(attribute.attribute("title").as_string(id));
            declared.table.declare(key, attribute.attribute("type").value());
            if (const pugi::xml_node usual = childNamed(attribute, "default"))
                declared.defaults[key] = trim(usual.child_value());
        }
    }

    /// Of values that change with time, the last is kept.
    static void readValues(const pugi::xml_node& element, Declared& declared, Index item) {
        for (const auto& [key, value] : declared.defaults)
            declared.table.set(key, item, value);
        for (const pugi::xml_node& value : childNamed(element, "attvalues")) {
            const std::string_view id = value.attribute("for").as_string(value.attribute("id").value());
            const auto known = declared.byId.find(id);
            declared.table.set(known != declared.byId.end() ? known->second : declared.table.key(id), item,
                               trim(value.attribute("value").value()));
        }
    }

    bool isDirected(const pugi::xml_node& element, const char* attribute, bool otherwise) const {
        const std::string type = lowercase(element.attribute(attribute).value());
        if (!type.empty() && !isOneOf(type, "directed undirected mutual"))
            xml_.fail(element, fmt::format("an edge is directed, undirected or mutual, not {}", excerpt(type)));
        return type.empty() ? otherwise : type == "directed";
    }

    void readNode(const pugi::xml_node& element) {
        const std::string_view id = element.attribute("id").value();
        if (id.empty() || graph_.find(id))
            xml_.fail(element,
                      id.empty() ? "this node has no id" : fmt::format("node {} is defined twice", excerpt(id)));
        const Index vertex = graph_.vertex(id);
        if (vertex % (1 << 14) == 0)
            source_.reportProgress(xml_.placeOf(element));
        if (const std::string_view label = trim(element.attribute("label").value()); !label.empty())
            graph_.label(vertex, label);
        readValues(element, ofNodes_, vertex);
        const pugi::xml_node position = childNamed(element, "position");
        const auto x = toReal(position.attribute("x").value()), y = toReal(position.attribute("y").value());
        if (x && y)
            graph_.place(vertex, *x, *y);
    }

    Index endOf(const pugi::xml_node& edge, const char* attribute) const {
        const std::string_view id = edge.attribute(attribute).value();
        const auto vertex = graph_.find(id);
        if (!vertex)
            xml_.fail(edge, fmt::format("the edge's {}, {}, is not a node of the graph", attribute, excerpt(id)));
        return *vertex;
    }

    const Source& source_;
    XmlFile xml_;
    GraphBuilder graph_;
    Declared ofNodes_{graph_.vertexAttributes()}, ofEdges_{graph_.edgeAttributes()};
};

} // namespace

bool isGexf(std::string_view bytes) {
    return bytes.substr(0, 4096).find("<gexf") != std::string_view::npos;
}

Input readGexf(const Source& source) {
    return GexfReader(source).read();
}

} // namespace residua
