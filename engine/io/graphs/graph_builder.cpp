#include "engine/io/graphs/graph_builder.hpp"

#include "engine/base/text.hpp"
#include "engine/io/graphs/reserve.hpp"
#include "engine/io/limits.hpp"
#include "engine/io/unclear_text.hpp"
#include "engine/io/unicode.hpp"
#include "kernels/sparse/compress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

bool areDistinct(const std::vector<std::string>& names) {
    NameIndex seen;
    for (const std::string& name : names) {
        if (seen.find(name))
            return false;
        seen.add(name);
    }
    return true;
}

bool isAscii(std::string_view text) {
    return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
}

bool repeatsNames(const GraphAttribute& attribute, const Graph& graph) {
    for (std::size_t k = 0; k < attribute.items.size(); ++k)
        if (graph.names.empty() || attribute.at(k) != graph.names[attribute.items[k]])
            return false;
    return true;
}

} // namespace

std::string GraphBuilder::spelled(std::string_view name) const {
    return !source_.rules.normalisesNames || isAscii(name) ? std::string(name) : composed(name);
}

void GraphBuilder::requireUtf8(std::string_view name) const {
    if (!source_.rules.normalisesNames || isUtf8(name))
        return;
    const std::size_t at = source_.bytes.find(name);
    throw UnclearText(source_.name, at == std::string_view::npos ? 0 : source_.lineOf(source_.bytes.data() + at),
                      {fmt::format("the name {} is not UTF-8", excerpt(name)),
                       "name the file's encoding, as in --encoding windows-1252"});
}

Index GraphBuilder::vertex(std::string_view name) {
    if (const auto known = find(name))
        return *known;
    if (vertices_ == limits::items)
        source_.fail(fmt::format("the limit is {} vertices", limits::items));
    requireUtf8(name);
    names_.add(spelled(name));
    return vertices_++;
}

std::optional<Index> GraphBuilder::find(std::string_view name) const {
    const auto found = names_.find(name);
    return found || isAscii(name) ? found : names_.find(spelled(name));
}

void GraphBuilder::label(Index vertex, std::string_view text, std::string_view attribute) {
    requireUtf8(text);
    if (!text.empty())
        vertexAttributes_.set(attribute, vertex, labels_.emplace_back(vertex, spelled(text)).second);
}

void GraphBuilder::declareNumbered(const char* where, std::int64_t count, Index first, std::int64_t edges) {
    if (count < 0 || count > limits::items)
        source_.fail(where,
                     fmt::format("the number of vertices must lie between 0 and {}, not {}", limits::items, count));
    if (count > 2 * edges + limits::untouchedItems)
        source_.fail(where, fmt::format("{} vertices are announced; the limit is {} more than the edges can touch",
                                        count, limits::untouchedItems));
    vertices_ = static_cast<Index>(count);
    firstNumber_ = first;
}

void GraphBuilder::expectEdges(std::size_t count, AttributeTable::Key key) {
    count = std::min<std::size_t>(count + 2, limits::items);
    reserveAmply(edges_, count, count);
    edgeAttributes_.expect(key, count);
}

void GraphBuilder::makeRoomForEdges() {
    if (std::ssize(edges_) + 2 > limits::items)
        source_.fail(fmt::format("the limit is {} edges", limits::items));
    reserveAmply(edges_, edges_.size() + 2, limits::items);
}

void GraphBuilder::place(Index vertex, double x, double y) {
    if (std::isfinite(x) && std::isfinite(y))
        places_.push_back({vertex, {x, y}});
}

Input GraphBuilder::finish(bool isDirectedIfEmpty) {
    Input input;
    if (vertices_ == 0)
        input.notes.emplace_back("The graph has no vertices.");
    Graph graph;
    graph.adjacency = compressEdges(vertices_, edges_, source_.control);
    graph.directed = edges_.empty() ? isDirectedIfEmpty : hasDirectedEdge_;
    graph.firstNumber = firstNumber_;
    graph.names = std::move(names_).names();

    // Labels replace ids only if they too tell the vertices apart.
    if (!labels_.empty()) {
        std::vector<std::string> labelled(vertices_);
        for (Index vertex = 0; vertex < vertices_; ++vertex)
            labelled[vertex] = graph.nameOf(vertex);
        for (auto& [vertex, text] : labels_)
            labelled[vertex] = std::move(text);
        if (areDistinct(labelled))
            graph.names = std::move(labelled);
    }
    if (!source_.rules.normalisesNames)
        std::ranges::transform(graph.names, graph.names.begin(), validUtf8);

    if (std::ssize(places_) >= vertices_) {
        graph.coordinates.assign(vertices_, {NAN, NAN});
        for (const auto& [vertex, point] : places_)
            graph.coordinates[vertex] = point;
        // NetworkX writes 0 0 into a Pajek file for each vertex that has no position.
        const bool areAllAlike =
            vertices_ > 1 && std::ranges::count(graph.coordinates, graph.coordinates[0]) == vertices_;
        if (areAllAlike ||
            std::ranges::any_of(graph.coordinates, [](const auto& point) { return std::isnan(point[0]); }))
            graph.coordinates.clear();
    }
    graph.initial = initial_;
    graph.vertexAttributes = vertexAttributes_.finish(input.notes);
    std::erase_if(graph.vertexAttributes, [&](const GraphAttribute& each) { return repeatsNames(each, graph); });
    graph.edgeAttributes = edgeAttributes_.finish(input.notes);
    if (!graph.edgeAttributes.empty())
        graph.listedEdges = std::move(edges_);
    input.graph = std::make_shared<const Graph>(std::move(graph));
    return input;
}

} // namespace residua
