#include "engine/components/exports.hpp"

#include "engine/base/escape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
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
    const Digraph& edges;
    const Components& components;
    std::function<std::string(Index node)> id, label;
    std::function<Index(Index node)> componentOf;
};

template <class Write>
void forEachEdge(const Document& document, std::string (*escape)(std::string_view), const Write& write) {
    for (Index node = 0; node < document.edges.vertices(); ++node) {
        const std::string from = escape(document.id(node));
        for (const Index next : document.edges.successors(node))
            write(from, escape(document.id(next)));
    }
}

void writeGraphml(std::ostream& out, const Document& document) {
    out << R"(<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="label" for="node" attr.name="label" attr.type="string"/>
  <key id="component" for="node" attr.name="component" attr.type="int"/>
  <key id="component_size" for="node" attr.name="component_size" attr.type="int"/>
  <key id="color" for="node" attr.name="color" attr.type="string"/>
  <graph edgedefault="directed">
)";
    for (Index node = 0; node < document.edges.vertices(); ++node) {
        const Index c = document.componentOf(node);
        out << fmt::format(R"(    <node id="{}"><data key="label">{}</data><data key="component">{}</data>)"
                           R"(<data key="component_size">{}</data><data key="color">#{:06x}</data></node>)"
                           "\n",
                           xmlText(document.id(node)), xmlText(document.label(node)), c, document.components.sizeOf(c),
                           document.components.colours[c]);
    }
    forEachEdge(document, xmlText, [&](const std::string& from, const std::string& to) {
        out << "    <edge source=\"" << from << "\" target=\"" << to << "\"/>\n";
    });
    out << "  </graph>\n</graphml>\n";
}

void writeDot(std::ostream& out, const Document& document) {
    out << "digraph {\n  rankdir=LR;\n  node [style=filled];\n";
    for (Index node = 0; node < document.edges.vertices(); ++node) {
        const Index c = document.componentOf(node);
        out << fmt::format("  \"{0}\" [label=\"{1}\", component={2}, component_size={3}, color=\"#{4:06x}\", "
                           "fillcolor=\"#{4:06x}60\"];\n",
                           dotName(document.id(node)), escaped(document.label(node), inDotLabel), c,
                           document.components.sizeOf(c), document.components.colours[c]);
    }
    forEachEdge(document, dotName, [&](const std::string& from, const std::string& to) {
        out << "  \"" << from << "\" -> \"" << to << "\";\n";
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

void writeColouredGraph(std::ostream& out, GraphFormat format, const Graph& graph, const Components& components) {
    const bool named = namesAreDistinct(graph, format);
    write(out, format,
          {graph.adjacency, components, [&](Index v) { return named ? graph.nameOf(v) : std::to_string(v); },
           [&](Index v) { return graph.nameOf(v); }, [&](Index v) { return components.of[v]; }});
}

void writeCondensation(std::ostream& out, GraphFormat format, const Graph& graph, const Components& components) {
    write(out, format,
          {components.condensation, components, [](Index c) { return std::to_string(c); },
           [&](Index c) { return componentLabel(graph, components, c); }, [](Index c) { return c; }});
}

std::string componentLabel(const Graph& graph, const Components& components, Index component) {
    const std::string first = graph.nameOf(components.members(component).front());
    return components.sizeOf(component) == 1 ? first : fmt::format("{} +{}", first, components.sizeOf(component) - 1);
}

} // namespace residua
