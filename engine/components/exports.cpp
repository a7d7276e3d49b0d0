#include "engine/components/exports.hpp"

#include "engine/base/escape.hpp"
#include "engine/base/text.hpp"
#include "engine/components/attributes.hpp"
#include "engine/components/cuts/cut.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>
#include <unordered_set>

namespace residua {
namespace {

std::string_view inDotName(char c) {
    return c == '"' ? "\\\"" : c == '\\' ? "\\\\" : "";
}

std::string_view inDotLabel(char c) {
    return c == '&' ? "&amp;" : inDotName(c);
}

std::string dotName(std::string_view name) {
    return escaped(name, inDotName);
}

/// A graph whose nodes each stand for a vertex or for a whole component.
struct Document {
    const Graph& graph;
    const Components& components;
    std::function<std::string(Index node)> id, label;
    std::function<Index(Index node)> componentOf;
    const EdgeCut* cut = nullptr;

    std::vector<std::string> nodeKeys() const {
        return exportedNames(graph.vertexAttributes, {"label", "component", "component_size", "color", "fillcolor"});
    }
    std::vector<std::string> edgeKeys() const {
        return exportedNames(graph.edgeAttributes,
                             cut != nullptr ? split("cut,color", ',') : std::vector<std::string_view>());
    }
};

void declareKeys(std::ostream& out, std::string_view scope, const std::vector<GraphAttribute>& attributes,
                 const std::vector<std::string>& names) {
    // A number such as 007 is a code.
    const auto isDouble = [](const GraphAttribute& attribute) {
        for (std::size_t k = 0; k < attribute.items.size(); ++k)
            if (const std::string_view value = attribute.at(k);
                value.find_first_of("dD") != std::string_view::npos ||
                (value.size() > 1 && value[0] == '0' && isDigit(value[1])))
                return false;
        return isNumeric(attribute);
    };
    for (std::size_t k = 0; k < names.size(); ++k)
        out << fmt::format("  <key id=\"{0}{1}\" for=\"{0}\" attr.name=\"{2}\" attr.type=\"{3}\"/>\n", scope, k,
                           xmlText(names[k]), isDouble(attributes[k]) ? "double" : "string");
}

std::string dataElements(std::string_view scope, const std::vector<GraphAttribute>& attributes, Index item) {
    std::string text;
    for (std::size_t k = 0; k < attributes.size(); ++k)
        if (const std::string_view value = attributes[k].valueOf(item); !value.empty())
            text += fmt::format(R"(<data key="{}{}">{}</data>)", scope, k, xmlText(value));
    return text;
}

void writeGraphml(std::ostream& out, const Document& document) {
    const Graph& graph = document.graph;
    out << R"(<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="label" for="node" attr.name="label" attr.type="string"/>
  <key id="component" for="node" attr.name="component" attr.type="int"/>
  <key id="component_size" for="node" attr.name="component_size" attr.type="int"/>
  <key id="color" for="node" attr.name="color" attr.type="string"/>
)";
    declareKeys(out, "node", graph.vertexAttributes, document.nodeKeys());
    declareKeys(out, "edge", graph.edgeAttributes, document.edgeKeys());
    if (document.cut != nullptr)
        out << "  <key id=\"cut\" for=\"edge\" attr.name=\"cut\" "
               "attr.type=\"boolean\"><default>false</default></key>\n";
    out << "  <graph edgedefault=\"directed\">\n";
    for (Index node = 0; node < graph.adjacency.vertices(); ++node) {
        const Index c = document.componentOf(node);
        out << fmt::format(R"(    <node id="{}"><data key="label">{}</data><data key="component">{}</data>)"
                           R"(<data key="component_size">{}</data><data key="color">#{:06x}</data>{}</node>)"
                           "\n",
                           xmlText(document.id(node)), xmlText(document.label(node)), c, document.components.sizeOf(c),
                           document.components.colours[c], dataElements("node", graph.vertexAttributes, node));
    }
    forEachListedEdge(graph, [&](Digraph::Edge edge, Index item) {
        std::string data = dataElements("edge", graph.edgeAttributes, item);
        if (document.cut != nullptr && document.cut->has(edge))
            data += R"(<data key="cut">true</data>)";
        out << "    <edge source=\"" << xmlText(document.id(edge.source)) << "\" target=\""
            << xmlText(document.id(edge.target)) << (data.empty() ? "\"/>\n" : "\">" + data + "</edge>\n");
    });
    out << "  </graph>\n</graphml>\n";
}

/// Each after a comma.
std::string dotAttributes(const std::vector<GraphAttribute>& attributes, const std::vector<std::string>& names,
                          Index item) {
    std::string text;
    for (std::size_t k = 0; k < attributes.size(); ++k)
        if (const std::string value = validUtf8(attributes[k].valueOf(item)); !value.empty())
            text += fmt::format(R"(, "{}"="{}")", dotName(names[k]),
                                escaped(value, names[k] == "label" ? inDotLabel : inDotName));
    return text;
}

void writeDot(std::ostream& out, const Document& document) {
    const Graph& graph = document.graph;
    const std::vector<std::string> nodeKeys = document.nodeKeys(), edgeKeys = document.edgeKeys();
    out << "digraph {\n  rankdir=LR;\n  node [style=filled];\n";
    for (Index node = 0; node < graph.adjacency.vertices(); ++node) {
        const Index c = document.componentOf(node);
        out << fmt::format("  \"{0}\" [label=\"{1}\", component={2}, component_size={3}, color=\"#{4:06x}\", "
                           "fillcolor=\"#{4:06x}60\"{5}];\n",
                           dotName(document.id(node)), escaped(document.label(node), inDotLabel), c,
                           document.components.sizeOf(c), document.components.colours[c],
                           dotAttributes(graph.vertexAttributes, nodeKeys, node));
    }
    forEachListedEdge(graph, [&](Digraph::Edge edge, Index item) {
        std::string attributes = dotAttributes(graph.edgeAttributes, edgeKeys, item);
        if (document.cut != nullptr && document.cut->has(edge))
            attributes += ", cut=true, color=red";
        out << "  \"" << dotName(document.id(edge.source)) << "\" -> \"" << dotName(document.id(edge.target))
            << (attributes.empty() ? "\";\n" : "\" [" + attributes.substr(2) + "];\n");
    });
    out << "}\n";
}

void write(std::ostream& out, GraphFormat format, const Document& document) {
    (format == GraphFormat::graphml ? writeGraphml : writeDot)(out, document);
}

/// Whether the names can serve as ids. Two that differ only in what XML cannot write would become one.
bool namesAreDistinct(const Graph& graph, GraphFormat format) {
    const auto isAltered = [](const std::string& name) { return xmlCharacters(name) != name; };
    if (format == GraphFormat::graphml && std::ranges::any_of(graph.names, isAltered))
        return false;
    const std::unordered_set<std::string_view> distinct(graph.names.begin(), graph.names.end());
    return distinct.size() == graph.names.size() && !distinct.contains("");
}

} // namespace

void writeComponentsCsv(std::ostream& out, const Graph& graph, const Components& components) {
    out << "vertex,component\n";
    for (Index v = 0; v < graph.adjacency.vertices(); ++v)
        out << fmt::format("{},{}\n", csvField(graph.nameOf(v)), components.of[v]);
}

void writeColouredGraph(std::ostream& out, GraphFormat format, const Graph& graph, const Components& components,
                        const EdgeCut* cut) {
    const bool named = namesAreDistinct(graph, format);
    write(out, format,
          {graph, components, [&](Index v) { return named ? graph.nameOf(v) : std::to_string(v); },
           [&](Index v) { return graph.nameOf(v); }, [&](Index v) { return components.of[v]; }, cut});
}

void writeCondensation(std::ostream& out, GraphFormat format, const Graph& graph, const Components& components) {
    Graph condensation;
    condensation.adjacency = components.condensation;
    write(out, format,
          {condensation, components, [](Index c) { return std::to_string(c); },
           [&](Index c) { return componentLabel(graph, components, c); }, [](Index c) { return c; }});
}

std::vector<std::string> exportedNames(const std::vector<GraphAttribute>& attributes,
                                       std::vector<std::string_view> own) {
    std::vector<std::string> names;
    names.reserve(attributes.size()); // `own` will point into it
    for (const GraphAttribute& attribute : attributes) {
        std::string& name = names.emplace_back(attribute.name);
        while (std::ranges::count(own, name) > 0)
            name.insert(0, "file_");
        own.emplace_back(name);
    }
    return names;
}

void forEachListedEdge(const Graph& graph, const std::function<void(Digraph::Edge, Index)>& visit) {
    for (Index item = 0; item < std::ssize(graph.listedEdges); ++item)
        if (findEdge(graph.adjacency, graph.listedEdges[item]))
            visit(graph.listedEdges[item], item);
    for (Index v = 0; graph.listedEdges.empty() && v < graph.adjacency.vertices(); ++v)
        for (const Index next : graph.adjacency.successors(v))
            visit({v, next}, 0);
}

std::string componentLabel(const Graph& graph, const Components& components, Index component) {
    const std::string first = graph.nameOf(components.members(component).front());
    return components.sizeOf(component) == 1 ? first : fmt::format("{} +{}", first, components.sizeOf(component) - 1);
}

} // namespace residua
