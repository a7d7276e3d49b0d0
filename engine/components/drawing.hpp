#pragma once

#include "engine/components/components.hpp"
#include "engine/model/graph.hpp"

#include <complex>

namespace residua {

/// A point of a drawing, in which neighbouring vertices are about 1 apart.
using Spot = std::complex<double>;

/// The part of a graph to lay out, and how.
struct DrawingRequest {
    std::vector<Index> vertices; ///< drawn one by one
    std::vector<Index> folded;   ///< components that are drawn as one disc each; none of their vertices is listed
    bool useCoordinates = true;  ///< the graph's own, if it has any
    double aspect = 1.4;         ///< width over height of the view to fill
    /// Draws rows from the top down, in the order of `vertices` and then of `folded`. A link against it points up.
    bool inRows = false;
    std::vector<Digraph::Edge> edges = {}; ///< a path through all of them, which is then drawn alone, winding
};

/// The layout of a node-link diagram. Unless it is in rows or at the graph's own coordinates, each component is a tight
/// group, and every link between groups points to the right.
struct Drawing {
    static constexpr Index none = -1;
    /// Past these a drawing can no longer be read, nor be laid out at once.
    static constexpr Index mostNodes = 10'000, mostLinks = 300'000;

    struct Node {
        Spot at;
        Index group = 0;
        Index vertex = none; ///< none for a folded component
        double room = 0;     ///< in rows: the width that it has for itself and its name
    };
    struct Group {
        Index component = 0;
        Index firstNode = 0, nodes = 0;
        Spot centre;
        double radius = 0; ///< of the disc that holds its nodes
    };
    struct Link {
        Index from, to;  ///< nodes; the same for a self-loop
        double bend = 0; ///< its middle lies this share of its length to the left of the straight line
    };

    std::vector<Node> nodes;   ///< group by group
    std::vector<Group> groups; ///< by ascending component
    std::vector<Link> links;   ///< ascending by their ends
    std::vector<Index> nodeOf; ///< for each vertex of the graph: its own node, its folded component's, or none
    bool layered = true;       ///< false at the graph's own coordinates, and in rows
    bool inRows = false;
    std::string prefix; ///< that the names of its vertices share

    /// `along` runs from 0 to 1.
    Spot pointOn(const Link& link, double along) const;
};

/// None if one of its ends is a folded component.
std::optional<Digraph::Edge> edgeOf(const Drawing& drawing, const Drawing::Link& link);

/// Whether the whole graph can be drawn vertex by vertex.
bool isDrawable(const Digraph& graph);
/// Whether it can be with these components folded.
bool isDrawable(const Digraph& graph, const Components& components, const std::vector<bool>& folded);

/// The whole graph, with the components folded for which `folded` is true.
DrawingRequest wholeGraph(const Components& components, const std::vector<bool>& folded = {});

/// A vertex's component between a few of its neighbours, which are folded. Of a component too large to draw, the part
/// that is nearest ahead of the vertex.
DrawingRequest oneComponent(const Digraph& graph, const Components& components, Index vertex);

/// In rows, in an order of all vertices: what was a vertex's component before some edges were removed. Of one that is
/// too large to draw, the same part as above.
DrawingRequest oneTangle(const Digraph& graph, std::span<const Digraph::Edge> removed, std::span<const Index> position,
                         Index vertex);

/// Computes a layout. The same request gives the same drawing. Throws Cancelled.
Drawing layOut(const Graph& graph, const Components& components, const DrawingRequest& request,
               TaskControl& control = TaskControl::none());

/// Places the vertices of one graph round the origin, those joined by an edge near each other, none overlapping.
std::vector<Spot> layOutGroup(const Digraph& undirected, TaskControl& control);

/// Moves the groups, whose nodes lie round the origin, into columns. Sets their centres and moves their nodes.
void arrangeInLayers(Drawing& drawing, double aspect);

/// Places the nodes, which are listed in `order` and need so much width each, in rows.
void arrangeInRows(Drawing& drawing, const std::vector<Index>& order, const std::vector<double>& widths, double aspect);

} // namespace residua
