#include "engine/components/exports.hpp"

#include "engine/base/escape.hpp"
#include "engine/base/text.hpp"
#include "engine/components/attributes.hpp"
#include "engine/components/cuts/cut.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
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

/// Whether a value keeps its meaning as this type of GraphML's. Unless that was declared, it must also look like one:
/// 007 is a code, and 1 no truth.
bool fitsType(std::string_view value, std::string_view type, bool isDeclared) {
    if (type == "boolean")
        return isOneOf(lowercase(value), isDeclared ? "true false 1 0" : "true false");
    if (type == "string")
        return true;
    const std::string_view digits = value.substr(value.starts_with('-') ? 1 : 0);
    if (!isDeclared && (value.starts_with('+') || (digits.size() > 1 && digits[0] == '0' && isDigit(digits[1]))))
        return false;
    const bool isWhole = !digits.empty() && std::ranges::all_of(digits, isDigit);
    const auto isWholeUpTo = [&](std::int64_t most) {
        const std::optional<std::int64_t> size = toInteger(digits);
        return isWhole && size && *size <= most;
    };
    if (type == "int" || type == "long")
        return isWholeUpTo(type == "int" ? INT32_MAX : INT64_MAX);
    const std::optional<double> real =
        value.find_first_of("dD") == std::string_view::npos ? toReal(value) : std::nullopt;
    return real && (isDeclared || (std::isfinite(*real) && (!isWhole || isWholeUpTo(std::int64_t{1} << 53))));
}

/// The declared one if all values fit it, and else the narrowest that loses none.
std::string_view graphmlType(const GraphAttribute& attribute) {
    const auto fitsAll = [&](std::string_view type, bool isDeclared) {
        for (std::size_t k = 0; k < attribute.items.size(); ++k)
            if (!fitsType(attribute.at(k), type, isDeclared))
                return false;
        return true;
    };
    if (isOneOf(attribute.type, "boolean int long float double string") && !attribute.type.empty() &&
        fitsAll(attribute.type, true))
        return attribute.type;
    for (const std::string_view type : {"boolean", "long", "double"})
        if (fitsAll(type, false))
            return type;
    return "string";
}

/// The attributes of the nodes, or of the edges, as GraphML has them.
class GraphmlKeys {
public:
    GraphmlKeys(std::string_view scope, const std::vector<GraphAttribute>& attributes)
        : scope_(scope), attributes_(attributes), types_(attributes.size()) {
        std::ranges::transform(attributes, types_.begin(), graphmlType);
    }

    void declare(std::ostream& out, const std::vector<std::string>& names) const {
        for (std::size_t k = 0; k < names.size(); ++k)
            out << fmt::format("  <key id=\"{0}{1}\" for=\"{0}\" attr.name=\"{2}\" attr.type=\"{3}\"/>\n", scope_, k,
                               xmlText(names[k]), types_[k]);
    }

    std::string dataOf(Index item) const {
        std::string text;
        for (std::size_t k = 0; k < attributes_.size(); ++k)
            if (const std::string_view value = attributes_[k].valueOf(item); !value.empty())
                text += fmt::format(R"(<data key="{}{}">{}</data>)", scope_, k,
                                    types_[k] == "boolean" ? lowercase(value) : xmlText(value));
        return text;
    }

private:
    std::string_view scope_;
    const std::vector<GraphAttribute>& attributes_;
    std::vector<std::string_view> types_;
};

void writeGraphml(std::ostream& out, const Document& document) {
    const Graph& graph = document.graph;
    out << R"(<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="label" for="node" attr.name="label" attr.type="string"/>
  <key id="component" for="node" attr.name="component" attr.type="int"/>
  <key id="component_size" for="node" attr.name="component_size" attr.type="int"/>
  <key id="color" for="node" attr.name="color" attr.type="string"/>
)";
    const GraphmlKeys ofNodes("node", graph.vertexAttributes), ofEdges("edge", graph.edgeAttributes);
    ofNodes.declare(out, document.nodeKeys());
    ofEdges.declare(out, document.edgeKeys());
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
                           document.components.colours[c], ofNodes.dataOf(node));
    }
    forEachListedEdge(graph, [&](Digraph::Edge edge, Index item) {
        std::string data = ofEdges.dataOf(item);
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
