// GraphML, through pugixml.

#include "engine/base/text.hpp"
#include "engine/io/graphs/graph_builder.hpp"
#include "engine/io/readers.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <algorithm>
#include <map>

namespace residua {
namespace {

bool isElement(const pugi::xml_node& element, std::string_view name) {
    const std::string_view full = element.name();
    return full.substr(full.find(':') + 1) == name;
}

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
    explicit GraphMlReader(const Source& source) : source_(source), graph_(source) {}

    Input read() {
        constexpr double documentPerByte = 4;
        requireMemory(documentPerByte * static_cast<double>(source_.bytes.size()));
        pugi::xml_document document;
        const auto parsed = document.load_buffer(source_.bytes.data(), source_.bytes.size());
        if (!parsed)
            source_.fail(at(parsed.offset),
                         fmt::format("the XML is broken or cut short: {}", lowercase(parsed.description())));
        std::vector<pugi::xml_node> graphs;
        for (const pugi::xml_node& child : document.document_element())
            if (isElement(child, "graph"))
                graphs.push_back(child);
            else if (isElement(child, "key"))
                readKey(child);
        if (graphs.empty())
            fail(document.document_element(), "the document holds no <graph>");

        // An edge may come before its nodes.
        forEachChild(graphs.front(), [&](const pugi::xml_node& element) { readNode(element); });
        forEachChild(graphs.front(), [&](const pugi::xml_node& element) { readEdge(element); });
        Input input = graph_.finish(isDirectedByDefault(graphs.front()));
        if (graphs.size() > 1)
            input.notes.emplace_back(severalGraphsNote);
        return input;
    }

private:
    const char* at(std::ptrdiff_t offset) const {
        return source_.bytes.data() + std::clamp<std::ptrdiff_t>(offset, 0, std::ssize(source_.bytes));
    }
    [[noreturn]] void fail(const pugi::xml_node& element, const std::string& cause) const {
        source_.fail(at(element.offset_debug()), cause);
    }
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
            source_.reportProgress(at(element.offset_debug()));
        if (!isElement(element, "node"))
            return;
        const std::string_view id = element.attribute("id").value();
        if (id.empty() || graph_.find(id))
            fail(element, id.empty() ? "this node has no id" : fmt::format("node {} is defined twice", excerpt(id)));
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
            fail(element, "hyperedges are not supported");
        if (isElement(element, "locator"))
            fail(element, "a part of the graph lies in another document, which is not supported");
        if (!isElement(element, "edge"))
            return;
        const auto end = [&](const char* attribute) {
            const std::string_view id = element.attribute(attribute).value();
            const auto vertex = graph_.find(id);
            if (!vertex)
                fail(element, fmt::format("the edge's {}, {}, is not a node of the graph", attribute, excerpt(id)));
            return *vertex;
        };
        const Index from = end("source"), to = end("target");
        graph_.addEdge(from, to, element.attribute("directed").as_bool(isDirectedByDefault(element.parent())));
    }

    const Source& source_;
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
