#pragma once

// The parts of the exhibits' plots.

#include "app/render/charts/convergence.hpp"

namespace residua {

constexpr int inkSeries = Theme::seriesCount - 1;

/// A method's colour and dash pattern.
MethodStyle lookOf(const std::string& method);

/// Empty axes for relative residuals, down to just past the tolerance.
Plot residualAxes(const QString& along, double top = 10);
Plot::Curve historyCurve(std::span<const double> history, const QString& label, MethodStyle style);
/// Such as "takes 12 iterations", or else what the history has come to.
QString progressText(std::span<const double> history);
/// With two digits.
QString percentText(double share);
/// A dot on a plot, larger than a mark.
Plot::Curve dotAt(QPointF point, int colour, const QString& label = {});
/// A label elsewhere than at a curve's end.
Plot::Curve labelAt(QPointF point, int colour, const QString& label);

} // namespace residua
