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
    static bool isDirectedByDefault(const pugi::xml_node& graph) {
        return lowercase(graph.attribute("edgedefault").value()) != "undirected";
    }

    void readKey(const pugi::xml_node& key) {
        const std::string meaning = lowercase(key.attribute("attr.name").value());
        meaningOfKey_[key.attribute("id").value()] = meaning;
        if ((meaning == "x" || meaning == "y") && isOneOf(key.attribute("for").as_string("all"), "node all"))
            for (const pugi::xml_node& child : key)
                if (isElement(child, "default"))
                    (meaning == "x" ? defaultX_ : defaultY_) = toReal(trim(child.child_value()));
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
        for (const pugi::xml_node& data : element) {
            const std::string& meaning = meaningOfKey_[data.attribute("key").value()];
            const std::string_view text = trim(data.child_value());
            if (meaning == "label" || meaning == "name")
                graph_.label(vertex, text);
            else if (meaning == "x" || meaning == "y")
                (meaning == "x" ? x : y) = toReal(text);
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
        graph_.addEdge(from, to, element.attribute("directed").as_bool(isDirectedByDefault(element.parent())));
    }

    const Source& source_;
    XmlFile xml_;
    GraphBuilder graph_;
    std::map<std::string, std::string> meaningOfKey_;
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
