#pragma once

// The geometry and the mouse editing of a Sketch, the small graph that the user draws.

#include "app/lessons/drawing/placement.hpp"
#include "app/lessons/exhibit.hpp"
#include "engine/lessons/numerics/sketch.hpp"

namespace residua {

struct SketchBoard {
    Placement at;
    double radius;

    SketchBoard(QSizeF size, bool withLegend);

    /// An edge's polyline: straight, or bent as little as keeps it clear of the other vertices.
    QPolygonF courseOf(const Sketch& sketch, Digraph::Edge edge) const;
};

constexpr Index noVertex = -1;
/// The vertex that a setting names, if the sketch has it.
Index vertexIn(const ExhibitSettings& settings, std::string_view name, const Sketch& sketch);

/// An exhibit's `point`, which works on the settings "graph", "picked" and "held".
decltype(Exhibit::point) sketchEditing(bool withLegend);

} // namespace residua
