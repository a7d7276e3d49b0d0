#include "engine/components/drawing.hpp"

#include "engine/components/names.hpp"
#include "kernels/scc/tarjan.hpp"

#include <algorithm>
#include <unordered_set>

namespace residua {
namespace {

using Edges = std::vector<Digraph::Edge>;

void listNodes(Drawing& drawing, const Components& components, const DrawingRequest& request) {
    std::vector<std::pair<Index, Index>> wanted;
    wanted.reserve(request.vertices.size() + request.folded.size());
    for (const Index v : request.vertices)
        wanted.emplace_back(components.of[v], v);
    for (const Index c : request.folded)
        wanted.emplace_back(c, components.sizeOf(c) == 1 ? components.members(c)[0] : Drawing::none);
    std::ranges::sort(wanted);
    wanted.erase(std::unique(wanted.begin(), wanted.end()), wanted.end());

    drawing.nodeOf.assign(components.of.size(), Drawing::none);
    for (const auto& [component, vertex] : wanted) {
        const auto node = static_cast<Index>(drawing.nodes.size());
        if (drawing.groups.empty() || drawing.groups.back().component != component)
            drawing.groups.push_back({component, node, 0, {}, 0});
        ++drawing.groups.back().nodes;
        drawing.nodes.push_back({{}, static_cast<Index>(drawing.groups.size() - 1), vertex});
        for (const Index v : vertex == Drawing::none ? components.members(component) : std::span(&vertex, 1))
            drawing.nodeOf[v] = node;
    }
}

Digraph linksOf(const Drawing& drawing, const Digraph& graph, TaskControl& control) {
    Edges edges;
    for (Index v = 0; v < graph.vertices(); ++v) {
        if (v % 65536 == 0)
            control.report("Laying out", -1);
        if (const Index from = drawing.nodeOf[v]; from != Drawing::none)
            for (const Index next : graph.successors(v))
                if (const Index to = drawing.nodeOf[next];
                    to != Drawing::none && (to != from || drawing.nodes[to].vertex == v))
                    edges.push_back({from, to});
    }
    return Digraph::fromEdges(static_cast<Index>(drawing.nodes.size()), edges);
}

Digraph linksOf(const Drawing& drawing, Edges edges) {
    for (Digraph::Edge& edge : edges)
        edge = {drawing.nodeOf[edge.source], drawing.nodeOf[edge.target]};
    return Digraph::fromEdges(static_cast<Index>(drawing.nodes.size()), edges);
}

Index firstVertexOf(const Drawing& drawing, const Components& components, const Drawing::Node& node) {
    return node.vertex != Drawing::none ? node.vertex : components.members(drawing.groups[node.group].component)[0];
}

/// Folded discs grow slowly with their size, so that a giant leaves room for the rest.
double foldedRadius(Index size) {
    return 0.35 + 0.17 * std::log2(size);
}

/// Lays a group out round the origin, turned so that links enter it on the left and leave on the right.
void placeGroup(Drawing& drawing, Drawing::Group& group, const Digraph& links, const std::vector<double>& outflow,
                TaskControl& control) {
    Edges inside;
    for (Index k = 0; k < group.nodes; ++k)
        for (const Index to : links.successors(group.firstNode + k))
            if (const Index other = to - group.firstNode; other >= 0 && other < group.nodes && other != k)
                inside.insert(inside.end(), {{k, other}, {other, k}});
    const std::vector<Spot> spots = layOutGroup(Digraph::fromEdges(group.nodes, inside), control);
    Spot pull;
    for (Index k = 0; k < group.nodes; ++k)
        pull += spots[k] * outflow[group.firstNode + k];
    for (Index k = 0; k < group.nodes; ++k) {
        drawing.nodes[group.firstNode + k].at = spots[k] * std::polar(1.0, -std::arg(pull));
        group.radius = std::max(group.radius, std::abs(spots[k]) + (group.nodes > 1 ? 0.5 : 0.25));
    }
}

void placeInLayers(Drawing& drawing, const Components& components, const Digraph& links, double aspect,
                   TaskControl& control) {
    std::vector<double> outflow(drawing.nodes.size());
    for (const Drawing::Link& link : drawing.links)
        if (drawing.nodes[link.from].group != drawing.nodes[link.to].group) {
            ++outflow[link.from];
            --outflow[link.to];
        }
    for (Drawing::Group& group : drawing.groups)
        if (drawing.nodes[group.firstNode].vertex == Drawing::none)
            group.radius = foldedRadius(components.sizeOf(group.component));
        else
            placeGroup(drawing, group, links, outflow, control);
    arrangeInLayers(drawing, aspect);
}

/// To the right in one row, and back in the next, with room for a label on each link.
void placeWinding(Drawing& drawing, const std::vector<Index>& order, double aspect) {
    constexpr double across = 4.6, down = 2.6;
    const int width =
        std::max(2, static_cast<int>(std::sqrt(static_cast<double>(order.size()) * aspect * down / across) + 0.7));
    for (int k = 0; k < std::ssize(order); ++k) {
        const auto [row, place] = std::div(k, width);
        drawing.nodes[order[k]].at = {across * (row % 2 == 0 ? place : width - 1 - place), -down * row};
    }
}

void placeInRows(Drawing& drawing, const Components& components, const DrawingRequest& request,
                 const ShortNames& names) {
    constexpr double letterWidth = 0.37; // of a row's height, in the labels' font
    constexpr std::size_t mostNamed = 150, mostLetters = 40;
    std::vector<Index> order;
    order.reserve(drawing.nodes.size());
    for (const Index v : request.vertices)
        order.push_back(drawing.nodeOf[v]);
    for (const Index c : request.folded)
        order.push_back(drawing.nodeOf[components.members(c)[0]]);
    if (request.edges.empty()) {
        std::vector<double> widths(order.size(), 1.3);
        for (std::size_t k = 0; k < order.size() && order.size() <= mostNamed; ++k)
            widths[k] += letterWidth *
                         static_cast<double>(
                             std::min(names(firstVertexOf(drawing, components, drawing.nodes[k])).size(), mostLetters));
        arrangeInRows(drawing, order, widths, request.aspect);
    } else {
        placeWinding(drawing, order, request.aspect);
    }
    for (const Drawing::Node& node : drawing.nodes) {
        Drawing::Group& group = drawing.groups[node.group];
        group.centre += node.at / static_cast<double>(group.nodes);
        group.radius = node.vertex == Drawing::none ? 0.8 : 0;
    }
    for (Drawing::Link& link : drawing.links)
        if (drawing.nodes[link.to].at.imag() > drawing.nodes[link.from].at.imag())
            link.bend = 0.12; // to the left, clear of the names
}

/// False if the coordinates place everything at one point, or somewhere infinite.
bool placeAtCoordinates(Drawing& drawing, const Graph& graph, const Components& components) {
    const auto spotOf = [&](Index v) { return Spot(graph.coordinates[v][0], graph.coordinates[v][1]); };
    Spot mean;
    for (Drawing::Node& node : drawing.nodes) {
        const auto members = node.vertex == Drawing::none ? components.members(drawing.groups[node.group].component)
                                                          : std::span<const Index>(&node.vertex, 1);
        for (const Index v : members)
            node.at += spotOf(v) / static_cast<double>(members.size());
        mean += node.at / static_cast<double>(drawing.nodes.size());
    }
    double spread = 0;
    for (const Drawing::Node& node : drawing.nodes)
        spread += std::norm(node.at - mean);
    if (!std::isnormal(spread))
        return false;
    // n points on a square grid of spacing s have a spread of (n s)² / 6.
    const double scale = 1.6 * static_cast<double>(drawing.nodes.size()) / std::sqrt(6 * spread);
    for (Drawing::Node& node : drawing.nodes) {
        node.at = (node.at - mean) * scale;
        Drawing::Group& group = drawing.groups[node.group];
        group.centre += node.at / static_cast<double>(group.nodes);
        group.radius = node.vertex == Drawing::none ? foldedRadius(components.sizeOf(group.component)) : 0;
    }
    return true;
}

/// How much of a link runs through nodes and groups that it has nothing to do with.
double trespass(const Drawing& drawing, const Drawing::Link& link) {
    constexpr int samples = 40;
    const Index fromGroup = drawing.nodes[link.from].group, toGroup = drawing.nodes[link.to].group;
    double sum = 0;
    for (int k = 1; k < samples; ++k) {
        const Spot spot = drawing.pointOn(link, 1.0 * k / samples);
        const auto depthIn = [&](Spot centre, double radius) {
            return std::max(0.0, 1 - std::norm(spot - centre) / (radius * radius));
        };
        for (Index node = 0; node < std::ssize(drawing.nodes); ++node)
            if (node != link.from && node != link.to)
                sum += 3 * depthIn(drawing.nodes[node].at, 0.42);
        for (Index group = 0; group < std::ssize(drawing.groups); ++group)
            if (group != fromGroup && group != toGroup)
                sum += depthIn(drawing.groups[group].centre, drawing.groups[group].radius + 0.15);
    }
    return sum;
}

/// Opposite links part. In a small drawing, the others go round what is in their way.
void bendLinks(Drawing& drawing, const Digraph& links) {
    const bool small = drawing.nodes.size() * drawing.links.size() < 40'000;
    for (Drawing::Link& link : drawing.links) {
        if (std::ranges::binary_search(links.successors(link.to), link.from)) {
            link.bend = small ? 0.13 : 0.04;
        } else if (small) {
            double least = trespass(drawing, link);
            for (const double bend : {0.05, -0.05, 0.1, -0.1, 0.17, -0.17})
                if (const double cost = trespass(drawing, {link.from, link.to, bend}) + 8 * std::abs(bend);
                    cost < least) {
                    least = cost;
                    link.bend = bend;
                }
        }
    }
}

std::int64_t edgesLeaving(const Digraph& graph, std::span<const Index> vertices) {
    std::int64_t edges = 0;
    for (const Index v : vertices)
        edges += std::ssize(graph.successors(v));
    return edges;
}

std::vector<Index> neighbourhood(const Digraph& graph, const Components& components, Index vertex, Index most) {
    std::vector<Index> found{vertex};
    std::unordered_set<Index> seen{vertex};
    for (std::size_t k = 0; k < found.size(); ++k)
        for (const Index next : graph.successors(found[k])) {
            if (std::ssize(found) == most)
                return found;
            if (components.of[next] == components.of[vertex] && seen.insert(next).second)
                found.push_back(next);
        }
    return found;
}

} // namespace

Spot Drawing::pointOn(const Link& link, double along) const {
    return nodes[link.from].at +
           (nodes[link.to].at - nodes[link.from].at) * Spot(along, 4 * link.bend * along * (1 - along));
}

std::optional<Digraph::Edge> edgeOf(const Drawing& drawing, const Drawing::Link& link) {
    const Digraph::Edge edge{drawing.nodes[link.from].vertex, drawing.nodes[link.to].vertex};
    return edge.source != Drawing::none && edge.target != Drawing::none ? std::optional(edge) : std::nullopt;
}

bool isDrawable(const Digraph& graph) {
    return graph.vertices() <= Drawing::mostNodes && graph.edges() <= Drawing::mostLinks;
}

bool isDrawable(const Digraph& graph, const Components& components, const std::vector<bool>& folded) {
    std::int64_t nodes = 0, links = 0;
    for (Index c = 0; c < components.count() && nodes <= Drawing::mostNodes; ++c) {
        nodes += folded[c] ? 1 : components.sizeOf(c);
        if (nodes <= Drawing::mostNodes)
            links += folded[c] ? std::ssize(components.condensation.successors(c))
                               : edgesLeaving(graph, components.members(c));
    }
    return nodes <= Drawing::mostNodes && links <= Drawing::mostLinks;
}

DrawingRequest oneComponent(const Digraph& graph, const Components& components, Index vertex) {
    constexpr Index partSize = 500, neighboursEachWay = 8;
    const Index component = components.of[vertex];
    const auto members = components.members(component);
    DrawingRequest request;
    if (std::ssize(members) > Drawing::mostNodes || edgesLeaving(graph, members) > Drawing::mostLinks)
        request.vertices = neighbourhood(graph, components, vertex, partSize);
    else
        request.vertices.assign(members.begin(), members.end());
    if (request.vertices.size() < members.size())
        return request;
    for (Index c = component - 1; c >= 0 && std::ssize(request.folded) < neighboursEachWay; --c)
        if (std::ranges::binary_search(components.condensation.successors(c), component))
            request.folded.push_back(c);
    const auto next = components.condensation.successors(component);
    request.folded.insert(request.folded.end(), next.begin(),
                          next.begin() + std::min<std::ptrdiff_t>(std::ssize(next), neighboursEachWay));
    return request;
}

DrawingRequest oneTangle(const Digraph& graph, std::span<const Digraph::Edge> removed, std::span<const Index> position,
                         Index vertex) {
    Edges edges = allEdges(graph);
    edges.insert(edges.end(), removed.begin(), removed.end());
    const Digraph before = Digraph::fromEdges(graph.vertices(), edges);
    DrawingRequest request = oneComponent(before, numberComponents(before, scc::tarjan(before)), vertex);
    request.folded.clear();
    request.inRows = true;
    std::ranges::sort(request.vertices, {}, [&](Index v) { return position[v]; });
    return request;
}

DrawingRequest wholeGraph(const Components& components, const std::vector<bool>& folded) {
    DrawingRequest request;
    for (Index c = 0; c < components.count(); ++c)
        if (!folded.empty() && folded[c])
            request.folded.push_back(c);
        else
            request.vertices.insert(request.vertices.end(), components.members(c).begin(), components.members(c).end());
    return request;
}

Drawing layOut(const Graph& graph, const Components& components, const DrawingRequest& request, TaskControl& control) {
    Drawing drawing;
    listNodes(drawing, components, request);
    const Digraph links =
        request.edges.empty() ? linksOf(drawing, graph.adjacency, control) : linksOf(drawing, request.edges);
    for (Index node = 0; node < links.vertices(); ++node)
        for (const Index to : links.successors(node))
            drawing.links.push_back({node, to});
    std::vector<Index> named;
    named.reserve(drawing.nodes.size());
    for (const Drawing::Node& node : drawing.nodes)
        named.push_back(firstVertexOf(drawing, components, node));
    const ShortNames names(graph, named);
    drawing.prefix = names.prefix();
    if (request.inRows) {
        drawing.inRows = true;
        drawing.layered = false;
        placeInRows(drawing, components, request, names);
        return drawing;
    }
    drawing.layered =
        !request.useCoordinates || graph.coordinates.empty() || !placeAtCoordinates(drawing, graph, components);
    if (drawing.layered) {
        for (Drawing::Node& node : drawing.nodes)
            node.at = 0;
        placeInLayers(drawing, components, links, request.aspect, control);
    }
    bendLinks(drawing, links);
    return drawing;
}

} // namespace residua
