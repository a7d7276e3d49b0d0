// GraphML, through pugixml.

#include "engine/base/text.hpp"
#include "engine/io/graphs/graph_builder.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/xml_file.hpp"

#include <fmt/format.h>

#include <map>

namespace residua {
namespace {

/// Calls visit(element) for the children of a graph and of the graphs within it, in the file's order.
template <class Visit>
void forEachChild(const pugi::xml_node& graph, const Visit& visit) {
    for (std::vector pending{graph.first_child()}; !pending.empty();) {
        const pugi::xml_node element = pending.back();
        pending.pop_back();
        if (!element)
            continue;
        visit(element);
        pending.push_back(element.next_sibling());
        if (isElement(element, "node") || isElement(element, "edge") || isElement(element, "graph"))
            pending.push_back(element.first_child());
    }
}

class GraphMlReader {
public:
    explicit GraphMlReader(const Source& source) : source_(source), xml_(source), graph_(source) {}

    Input read() {
        std::vector<pugi::xml_node> graphs;
        for (const pugi::xml_node& child : xml_.root())
            if (isElement(child, "graph"))
                graphs.push_back(child);
            else if (isElement(child, "key"))
                readKey(child);
        if (graphs.empty())
            xml_.fail(xml_.root(), "the document holds no <graph>");

        // An edge may come before its nodes.
        forEachChild(graphs.front(), [&](const pugi::xml_node& element) { readNode(element); });
        forEachChild(graphs.front(), [&](const pugi::xml_node& element) { readEdge(element); });
        Input input = graph_.finish(isDirectedByDefault(graphs.front()));
        if (graphs.size() > 1)
            input.notes.emplace_back(severalGraphsNote);
        return input;
    }

private:
    struct Key {
        std::string_view name;
        std::string meaning = {}; ///< its declared name, in lower case
    };

    static bool isDirectedByDefault(const pugi::xml_node& graph) {
        return lowercase(graph.attribute("edgedefault").value()) != "undirected";
    }

    void readKey(const pugi::xml_node& element) {
        const char* id = element.attribute("id").value();
        const std::string_view name = element.attribute("attr.name").as_string(id),
                               scope = element.attribute("for").as_string("all");
        const Key& key = keys_[id] = {name, lowercase(element.attribute("attr.name").value())};
        const std::string_view type = element.attribute("attr.type").value();
        if (isOneOf(scope, "edge all") && !type.empty())
            graph_.edgeAttributes().declare(graph_.edgeAttributes().key(name), type);
        if (isOneOf(scope, "node all") && !type.empty())
            graph_.vertexAttributes().declare(graph_.vertexAttributes().key(name), type);
        const std::string_view usual = trim(childNamed(element, "default").child_value());
        if (usual.empty())
            return;
        if (isOneOf(scope, "edge all"))
            edgeDefaults_[graph_.edgeAttributes().key(name)] = usual;
        if (isOneOf(scope, "node all") && isOneOf(key.meaning, "x y"))
            (key.meaning == "x" ? defaultX_ : defaultY_) = toReal(usual);
        else if (isOneOf(scope, "node all"))
            nodeDefaults_[graph_.vertexAttributes().key(name)] = usual;
    }

    /// A key that was not declared is its own name.
    const Key& keyOf(const pugi::xml_node& data) {
        const std::string_view id = data.attribute("key").value();
        return keys_.try_emplace(id, id).first->second;
    }

    void readNode(const pugi::xml_node& element) {
        if (++visited_ % (1 << 14) == 0)
            source_.reportProgress(xml_.placeOf(element));
        if (!isElement(element, "node"))
            return;
        const std::string_view id = element.attribute("id").value();
        if (id.empty() || graph_.find(id))
            xml_.fail(element,
                      id.empty() ? "this node has no id" : fmt::format("node {} is defined twice", excerpt(id)));
        const Index vertex = graph_.vertex(id);
        std::optional<double> x = defaultX_, y = defaultY_;
        for (const auto& [key, value] : nodeDefaults_)
            graph_.vertexAttributes().set(key, vertex, value);
        for (const pugi::xml_node& data : element) {
            const auto& [name, meaning] = keyOf(data);
            const std::string_view text = trim(data.child_value());
            if (meaning == "label" || meaning == "name")
                graph_.label(vertex, text, name);
            else if (meaning == "x" || meaning == "y")
                (meaning == "x" ? x : y) = toReal(text);
            else if (isElement(data, "data"))
                graph_.vertexAttributes().set(name, vertex, text);
        }
        if (x && y)
            graph_.place(vertex, *x, *y);
    }

    void readEdge(const pugi::xml_node& element) {
        if (++visited_ % (1 << 14) == 0)
            source_.control.report("Reading the edges", -1);
        if (isElement(element, "hyperedge"))
            xml_.fail(element, "hyperedges are not supported");
        if (isElement(element, "locator"))
            xml_.fail(element, "a part of the graph lies in another document, which is not supported");
        if (!isElement(element, "edge"))
            return;
        const auto end = [&](const char* attribute) {
            const std::string_view id = element.attribute(attribute).value();
            const auto vertex = graph_.find(id);
            if (!vertex)
                xml_.fail(element,
                          fmt::format("the edge's {}, {}, is not a node of the graph", attribute, excerpt(id)));
            return *vertex;
        };
        const Index from = end("source"), to = end("target");
        graph_.addEdge(from, to, element.attribute("directed").as_bool(isDirectedByDefault(element.parent())),
                       [&](Index edge) {
                           for (const auto& [key, value] : edgeDefaults_)
                               graph_.edgeAttributes().set(key, edge, value);
                           for (const pugi::xml_node& data : element)
                               if (isElement(data, "data"))
                                   graph_.edgeAttributes().set(keyOf(data).name, edge, trim(data.child_value()));
                       });
    }

    const Source& source_;
    XmlFile xml_;
    GraphBuilder graph_;
    std::map<std::string_view, Key> keys_; ///< by id
    std::map<AttributeTable::Key, std::string_view> nodeDefaults_, edgeDefaults_;
    std::optional<double> defaultX_, defaultY_;
    std::int64_t visited_ = 0;
};

} // namespace

bool isGraphMl(std::string_view bytes) {
    return bytes.substr(0, 4096).find("<graphml") != std::string_view::npos;
}

Input readGraphMl(const Source& source) {
    return GraphMlReader(source).read();
}

} // namespace residua
