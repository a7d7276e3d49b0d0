#pragma once

// What tells curves apart without their colours.

#include "app/render/charts/chart.hpp"

namespace residua {

/// Whether a curve is a line in its own right, and not one that accompanies another.
bool isMainCurve(const Plot::Curve& curve);

/// Settles each automatic marker of plots that are seen together, so that no two series have the same. On a screen
/// only curves that mark every point get one; on paper also those that their dashes alone would not tell apart.
void assignMarkers(std::span<Plot* const> plots, Chart::Medium medium);

QColor inkOf(const Plot::Curve& curve, const Theme& theme);
/// That of its line, which may be faint.
QColor lineColourOf(const Plot::Curve& curve, const Theme& theme);
/// The colour, darkened until it can be read as text.
QColor printable(QColor colour);

/// None is a ring, which is what Plot::Style::marks draws.
void paintMarker(QPainter& painter, QPointF at, const Plot::Curve& curve, const Theme& theme);
/// One point of a curve of marks or crosses.
void paintMark(QPainter& painter, QPointF at, const Plot::Curve& curve, const Theme& theme);

/// Paints a piece of the curve with its marker, sampleWidth long.
void paintSample(QPainter& painter, QPointF left, const Plot::Curve& curve, const Theme& theme);
constexpr double sampleWidth = 26;

} // namespace residua
