#include "engine/components/attributes.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/components/decomposition.hpp"
#include "engine/components/names.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <unordered_set>

namespace residua {
namespace {

std::string describeValues(const std::vector<GraphAttribute>& attributes, const auto& valueOf) {
    std::string text;
    for (const GraphAttribute& attribute : attributes)
        if (const std::string value(valueOf(attribute)); !value.empty())
            text += fmt::format("{}{}: {}", text.empty() ? "" : "; ", attribute.name, value);
    return validUtf8(text);
}

[[noreturn]] void refuseWeight(const Graph& graph, std::string_view attribute) {
    const auto names =
        graph.edgeAttributes | std::views::transform([](const GraphAttribute& each) { return excerpt(each.name); });
    throw InputError(fmt::format("The edges have no attribute {} to weigh them by. They have {}.", excerpt(attribute),
                                 names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "))));
}

} // namespace

const GraphAttribute* findAttribute(const std::vector<GraphAttribute>& attributes, std::string_view name) {
    auto found = std::ranges::find(attributes, name, &GraphAttribute::name);
    if (found == attributes.end())
        found = std::ranges::find(attributes, lowercase(name),
                                  [](const GraphAttribute& attribute) { return lowercase(attribute.name); });
    return found != attributes.end() ? &*found : nullptr;
}

bool isNumeric(const GraphAttribute& attribute, std::size_t most) {
    for (std::size_t k = 0; k < std::min(most, attribute.items.size()); ++k)
        if (!std::isfinite(toReal(attribute.at(k)).value_or(NAN)))
            return false;
    return !attribute.items.empty();
}

std::string describeVertexAttributes(const Graph& graph, Index vertex) {
    return describeValues(graph.vertexAttributes,
                          [&](const GraphAttribute& attribute) { return attribute.valueOf(vertex); });
}

EdgeValues::EdgeValues(const Graph& graph, std::span<const Digraph::Edge> wanted) : graph_(&graph) {
    if (graph.edgeAttributes.empty() || wanted.empty())
        return;
    if (!graph.ungrouped) // or the first is only a count
        label_ = &graph.edgeAttributes.front();
    for (const std::string_view name : {"action", "label"})
        if (const GraphAttribute* named = findAttribute(graph.edgeAttributes, name))
            label_ = named;
    std::vector<bool> isSource(graph.adjacency.vertices()), isTarget(isSource);
    for (const auto [source, target] : wanted)
        isSource[source] = isTarget[target] = true;
    for (Index item = 0; item < std::ssize(graph.listedEdges); ++item)
        if (isSource[graph.listedEdges[item].source] && isTarget[graph.listedEdges[item].target])
            items_.push_back(item);
    std::ranges::stable_sort(items_, {}, [&](Index item) { return graph.listedEdges[item]; });
}

std::vector<std::string_view> EdgeValues::all(Digraph::Edge edge, const GraphAttribute& attribute) const {
    std::vector<std::string_view> values;
    for (const Index item : std::ranges::equal_range(items_, edge, {}, [&](Index k) { return graph_->listedEdges[k]; }))
        if (const std::string_view value = attribute.valueOf(item); !value.empty())
            values.push_back(value);
    return values;
}

std::string EdgeValues::text(Digraph::Edge edge, const GraphAttribute& attribute) const {
    std::string text;
    std::unordered_set<std::string_view> seen;
    for (const std::string_view value : all(edge, attribute))
        if (seen.insert(value).second)
            text.append(text.empty() ? "" : " | ").append(value);
    return validUtf8(text);
}

std::string EdgeValues::first(Digraph::Edge edge, const GraphAttribute& attribute) const {
    const auto items = std::ranges::equal_range(items_, edge, {}, [&](Index k) { return graph_->listedEdges[k]; });
    return items.empty() ? "" : validUtf8(attribute.valueOf(items.front()));
}

std::string EdgeValues::label(Digraph::Edge edge) const {
    return label_ != nullptr ? first(edge, *label_) : "";
}

std::string EdgeValues::describe(Digraph::Edge edge, const GraphAttribute* leftOut) const {
    return describeValues(graph_->edgeAttributes, [&](const GraphAttribute& attribute) {
        return &attribute != leftOut ? text(edge, attribute) : "";
    });
}

std::shared_ptr<const Graph> editedGraph(const Problem& problem, const GraphEdits& edits) {
    if (problem.input->graph || edits.weight.empty())
        return editedGraph(graphOf(problem), edits);
    Graph graph = *graphOf(problem);
    const Matrix& matrix = problem.system ? *problem.system->matrix : *problem.input->matrix;
    const int parts = matrix.isComplex ? 2 : 1;
    std::vector<double> sizes(graph.adjacency.edges());
    for (Index v = 0; v < graph.adjacency.vertices(); ++v)
        matrix.forEachInRow(parts * v, [&](Index column, double value) {
            double& size = sizes[*findEdge(graph.adjacency, {v, column / parts})];
            size = std::hypot(size, value);
        });
    graph.listedEdges = allEdges(graph.adjacency);
    GraphAttribute& weights = graph.edgeAttributes.emplace_back(std::string(entryWeights));
    for (Index k = 0; k < std::ssize(sizes); ++k)
        weights.set(k, fmt::to_string(sizes[k]));
    return editedGraph(std::make_shared<const Graph>(std::move(graph)), edits);
}

std::string weightOf(const GraphEdits& edits) {
    return edits.weight.empty() && edits.groupDepth > 0 ? std::string(groupedEdges) : edits.weight;
}

std::vector<double> edgeWeights(const Graph& graph, std::string_view attribute) {
    constexpr double heaviest = 1e100; // so that no sum overflows
    std::vector<double> weights(graph.adjacency.edges(), 1);
    if (attribute.empty() || weights.empty())
        return weights;
    const GraphAttribute* values = findAttribute(graph.edgeAttributes, attribute);
    if (values == nullptr)
        refuseWeight(graph, attribute);
    if (graph.ungrouped && values->name != groupedEdges) {
        const std::vector<double> own = edgeWeights(*graph.ungrouped, attribute);
        std::ranges::fill(weights, 0);
        for (std::size_t k = 0; const auto [source, target] : allEdges(graph.ungrouped->adjacency)) {
            if (const auto place = findEdge(graph.adjacency, {graph.groupOf[source], graph.groupOf[target]}))
                weights[*place] += own[k];
            ++k;
        }
        return weights;
    }
    std::vector<bool> hasValue(weights.size());
    for (std::size_t k = 0; k < values->items.size(); ++k) {
        const Digraph::Edge edge = graph.listedEdges[values->items[k]];
        const std::optional<Index> place = findEdge(graph.adjacency, edge);
        if (!place)
            continue;
        const double weight = toReal(values->at(k)).value_or(NAN);
        if (std::isnan(weight) || weight < 0 || weight > heaviest)
            throw InputError(fmt::format("The edge from {} to {} has the {} {}. A weight is a number from 0 to {}.",
                                         excerpt(graph.nameOf(edge.source)), excerpt(graph.nameOf(edge.target)),
                                         excerpt(values->name), excerpt(values->at(k)), heaviest));
        weights[*place] = weight + (hasValue[*place] ? weights[*place] : 0);
        hasValue[*place] = true;
    }
    return weights;
}

} // namespace residua
