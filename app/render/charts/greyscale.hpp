#pragma once

// What keeps a chart readable when it is printed without colours.

#include "app/render/charts/chart.hpp"

namespace residua {

/// Whether a curve needs markers, because in grey it would look like another of the plot.
bool needsShape(const Plot::Curve& curve, const Plot& plot);
/// Whether only its dash pattern identifies a curve, so that its label must show a sample of it.
bool needsSample(const Plot::Curve& curve, const Plot& plot);
/// Paints the marker of one of the theme's series. None is a ring, which is what Plot::Style::marks draws.
void paintShape(QPainter& painter, QPointF at, int series, const Theme& theme);
/// The colour, darkened until it can be read as text.
QColor printable(QColor colour);

} // namespace residua
