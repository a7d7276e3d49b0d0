#pragma once

// What keeps a chart readable when it is printed without colours.

#include "app/render/charts/chart.hpp"

namespace residua {

/// Whether a curve would look like another of the plot.
bool needsShape(const Plot::Curve& curve, const Plot& plot);
/// Whether it is known by its dash alone, which its label must then show.
bool needsSample(const Plot::Curve& curve, const Plot& plot);
/// Each of the theme's series has its own. None is a ring, which is what Plot::Style::marks draws.
void paintShape(QPainter& painter, QPointF at, int series, const Theme& theme);
/// The colour, darkened until it can be read as text.
QColor printable(QColor colour);

} // namespace residua
